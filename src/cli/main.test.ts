import { expect, it } from "vitest";
import { terrasmith } from "./fixtures/run.js";

it("gives every subcommand help with an example", async () => {
  const { stdout } = await terrasmith(["--help"]);
  const names = [...stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => name);
  expect(names).toEqual(
    expect.arrayContaining(["demo", "install", "simulate", "new", "dev", "build", "release"]),
  );
  for (const name of names) {
    const help = await terrasmith([name, "--help"]);
    expect(help.code).toBe(0);
    expect(help.stdout).toMatch(new RegExp(`Examples?:\\n +terrasmith ${name}`));
  }
});

it.each([
  [["instal"], 2, "Did you mean install?"],
  [["build", "--no-such-flag"], 2, "unknown option"],
  [["simulate"], 2, "missing required argument"],
  [["simulate", "aws"], 1, 'There is no provider "aws". Choose from '],
  [["docs", "template"], 1, "For the folder, write ./template."],
  [["build", "absent.ts"], 1, "There is no file or folder absent.ts."],
  [["demo", "--cli", "no-such-cli"], 1, "Cannot run no-such-cli as Terraform or OpenTofu"],
])("fails on %j with %d and no stack trace", async (args, code, message) => {
  const result = await terrasmith(args);
  expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});
