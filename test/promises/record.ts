// Writes all that is generated from dist/ and committed: the reference pages and the records in this folder.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { builtFile } from "../../src/cli/support/own-package.js";
import { installPrograms } from "../support/install-programs.js";
import { incompatibilities } from "./compatibility.js";
import { lostUsages, publicCommands } from "./public-commands.js";
import { publicTypes } from "./public-types.js";
import { recorded, recordedPath, referenceFolder } from "./recorded.js";
import { takeSnapshots } from "./schema-snapshot.js";

const { terraform } = installPrograms(["terraform"]);
if (!terraform) throw new Error("Recording needs Terraform 1.14 or later. Install it, or micromamba.");

function record(file: string, text: string, breaks: (old: string, now: string) => string[]): void {
  const broken = breaks(recorded(file), text);
  if (broken.length === 0) {
    writeFileSync(recordedPath(file), text);
    return;
  }
  console.error(`${file} was not recorded, because the change breaks what was promised:`);
  console.error(broken.map((line) => `  ${line}`).join("\n"));
  console.error(`If none of that was ever released, delete test/promises/${file} and record again.`);
  process.exitCode = 1;
}

writeFileSync(recordedPath("public-types.txt"), publicTypes());
record("public-commands.txt", publicCommands(), lostUsages);

for (const [name, snapshot] of await takeSnapshots(terraform)) {
  const docs = [builtFile("cli/main.js"), "docs", name, "--out", referenceFolder(name)];
  execFileSync(process.execPath, docs, { stdio: "inherit" });
  record(`schemas/${name}.txt`, snapshot, incompatibilities);
}
