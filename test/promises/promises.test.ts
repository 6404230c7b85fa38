import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { bundledNames } from "../../src/cli/support/bundled.js";
import { describeWith } from "../support/tools.js";
import { incompatibilities } from "./compatibility.js";
import { lostUsages, publicCommands } from "./public-commands.js";
import { publicTypes } from "./public-types.js";
import { recordAdvice, recorded, recordedPath, releasedPrograms } from "./recorded.js";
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
  expect(publicTypes(), `The public types changed. ${recordAdvice}`).toBe(recorded("public-types.txt"));
});

// test/types compiles these programs, so nothing that they name can be removed or changed incompatibly.
it("has a program that names every export, option and member", () => {
  const words = new Set(releasedPrograms().flatMap((path) => readFileSync(path, "utf8").match(/\w+/g)));
  const offered = publicTypes().replace(/^interface \w*Views\b.*?^}/gms, "");
  const exports = [...offered.matchAll(/^\/\/ ".*" exports (.*)/gm)].flatMap(([, list]) => list.split(", "));
  const members = [...offered.matchAll(/^ +(?:readonly )?([a-z]\w*)\??[:(<]/gm)].map(([, name]) => name);
  const typesOnly = ["constructor", "knownAfterApply", "then", "shape", "otherwise", "carried", "generic"];
  expect([exports.length, members.length]).not.toContain(0);
  expect(
    [...exports, ...members].filter((name) => !words.has(name) && !typesOnly.includes(name)),
    "Use these in the next release's file in test/promises/programs",
  ).toEqual([]);
});

it("keeps the subcommands and their flags", () => {
  const [old, now] = [recorded("public-commands.txt"), publicCommands()];
  expect(lostUsages(old, now), "These changes break users' command lines").toEqual([]);
  expect(now, `The command changed, in a compatible way. ${recordAdvice}`).toBe(old);
});

it("tells a lost flag, subcommand or argument from a new one", () => {
  const old = "terrasmith a [options] [entry]\n    --out <folder>\n\nterrasmith b [options]\n    --check\n";
  expect(lostUsages(old, old.replace("--check", "--check\n    --new").replace("folder", "path"))).toEqual([]);
  expect(lostUsages(old, old.replace("--out <folder>", "--out"))).toEqual(["terrasmith a --out <>"]);
  expect(lostUsages(old, old.replace("[entry]", "<entry>"))).toEqual(["terrasmith a [] []"]);
  expect(lostUsages(old, old.split("\n\n")[0])).toEqual(["terrasmith b []", "terrasmith b --check"]);
});
