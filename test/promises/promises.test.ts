import { readdirSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { bundledNames } from "../../src/cli/bundled.js";
import { describeWith } from "../support/tools.js";
import { incompatibilities } from "./compatibility.js";
import { publicCommands } from "./public-commands.js";
import { publicTypes } from "./public-types.js";
import { recordAdvice, recorded, recordedPath } from "./recorded.js";
import { takeSnapshots } from "./schema-snapshot.js";

describeWith(["terraform"], "the schema", (cli) => {
  let snapshots: Map<string, string>;
  beforeAll(async () => {
    snapshots = await takeSnapshots(cli);
  });

  const promised = readdirSync(recordedPath("schemas")).map((file) => file.replace(".txt", ""));
  it.each([...new Set([...promised, ...bundledNames()])])("of %s is as promised", (name) => {
    const [old, now] = [recorded(`schemas/${name}.txt`), snapshots.get(name) ?? ""];
    expect(incompatibilities(old, now), "These changes break users' configurations or states").toEqual([]);
    expect(now, `The schema changed, in a compatible way. ${recordAdvice}`).toBe(old);
  });
});

it("keeps the public types", () => {
  const message = `The public types changed. Code that compiled before must still compile. ${recordAdvice}`;
  expect(publicTypes(), message).toBe(recorded("public-types.txt"));
});

it("keeps the subcommands and their flags", () => {
  const message = `The command changed. A command line that worked before must still work. ${recordAdvice}`;
  expect(publicCommands(), message).toBe(recorded("public-commands.txt"));
});
