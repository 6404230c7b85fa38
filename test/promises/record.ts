// Writes all that is generated from dist/ and committed: the reference pages and the records in this folder.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { builtFile } from "../../src/cli/own-package.js";
import { installPrograms } from "../support/install-programs.js";
import { incompatibilities } from "./compatibility.js";
import { publicCommands } from "./public-commands.js";
import { publicTypes } from "./public-types.js";
import { recorded, recordedPath, referenceFolder } from "./recorded.js";
import { takeSnapshots } from "./schema-snapshot.js";

const { terraform } = installPrograms(["terraform"]);
if (!terraform) throw new Error("Recording needs Terraform 1.14 or later. Install it, or micromamba.");

writeFileSync(recordedPath("public-types.txt"), publicTypes());
writeFileSync(recordedPath("public-commands.txt"), publicCommands());

for (const [name, snapshot] of await takeSnapshots(terraform)) {
  const docs = [builtFile("cli/main.js"), "docs", name, "--out", referenceFolder(name)];
  execFileSync(process.execPath, docs, { stdio: "inherit" });

  const file = `schemas/${name}.txt`;
  const broken = incompatibilities(recorded(file), snapshot);
  if (broken.length === 0) writeFileSync(recordedPath(file), snapshot);
  else {
    console.error(`The schema of ${name} was not recorded, because it breaks what was promised:`);
    console.error(broken.map((line) => `  ${line}`).join("\n"));
    console.error(`If none of that was ever released, delete test/promises/${file} and record again.`);
    process.exitCode = 1;
  }
}
