import { execFile, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { folderWith } from "../../src/bundle/fixtures/folders.js";
import { releasedPrograms } from "../promises/recorded.js";

const fixture = (name: string) => resolve(import.meta.dirname, "fixtures", name);

/** 200 attributes, 40 on each of five levels. */
function largeSchema(): string {
  const leaves = [
    "t.string()",
    "t.integer().default(1)",
    "t.list(t.string()).optional()",
    "t.boolean().optional().computed().nullable()",
  ];
  const level = (depth: number): string => {
    const attributes = Array.from({ length: 39 }, (_item, at) => `a${at}: ${leaves[at % leaves.length]}`);
    return `{ ${attributes.join(", ")}, next: ${depth === 5 ? "t.string()" : `t.list(t.object(${level(depth + 1)}))`} }`;
  };
  const deepest = ".next[0]?.next[0]?.next[0]?.next[0]?.next.length";
  return `import { known, provider, t } from "terrasmith";
    provider("big").resource("big", {
      schema: ${level(1)},
      validate: ({ config }) => known(config, "next") && config${deepest},
      create: ({ plan }) => ({ a1: plan${deepest} }),
      read: ({ state }) => state,
      update: ({ plan }) => plan,
    });`;
}

describe("under TypeScript 7", () => compilesWith("typescript"));
describe("under TypeScript 5", { tags: ["slow"] }, () => compilesWith("typescript-5"));

function compilesWith(compiler: string) {
  let folder: string;
  let errors: string[];
  let output: string;

  beforeAll(async () => {
    mkdirSync(".tools", { recursive: true });
    folder = mkdtempSync(resolve(".tools/types-"));
    writeFileSync(join(folder, "large.ts"), largeSchema());
    const files = [
      ...["accepted.ts", "generic.ts", "refused.ts"].map(fixture),
      "large.ts",
      ...releasedPrograms(),
    ];
    writeFileSync(
      join(folder, "tsconfig.json"),
      JSON.stringify({ extends: "../../tsconfig.json", include: [], files }),
    );
    const args = [
      `node_modules/${compiler}/bin/tsc`,
      "-p",
      folder,
      "--pretty",
      "false",
      "--extendedDiagnostics",
    ];
    output = await new Promise((done) => execFile(process.execPath, args, (_error, stdout) => done(stdout)));
    errors = output.split(/\n(?=\S)/).filter((message) => /error TS/.test(message));
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  it("right code compiles: each release's program, and a schema of 200 attributes five deep", () => {
    expect(errors.filter((message) => !message.includes("refused.ts"))).toEqual([]);
    // Work is counted instead of timed. The compiler gets through a million of these in a second or two.
    expect(Number(/Instantiations:\s+(\d+)/.exec(output)[1])).toBeLessThan(1_000_000);
  });

  it("each mistake is refused, with a message that names it", () => {
    const marked = readFileSync(fixture("refused.ts"), "utf8")
      .split("\n")
      .flatMap((line, at) => {
        const [, atOnce, text] = /^\s*\/\/ refused( at once)?: (.*)/.exec(line) ?? [];
        return text ? [{ place: `refused.ts(${at + 2},`, text, lines: atOnce ? 3 : undefined }] : [];
      });
    expect(marked.length).toBeGreaterThan(10);
    for (const { place, text, lines } of marked) {
      const found = errors.filter((message) => message.includes(place)).join("\n");
      expect.soft(found.split("\n").slice(0, lines).join("\n"), place).toContain(text);
    }
    expect(
      errors.filter(
        (message) => message.includes("refused.ts") && !marked.some(({ place }) => message.includes(place)),
      ),
    ).toEqual([]);
  });
}

it("an exported provider and schema can be named in a declaration file, with the package installed", async () => {
  const folder = await folderWith({
    "package.json": '{ "type": "module" }',
    "index.ts": readFileSync(fixture("accepted.ts"), "utf8"),
    "node_modules/terrasmith/package.json": readFileSync("package.json", "utf8"),
  });
  cpSync("dist", join(folder, "node_modules/terrasmith/dist"), {
    recursive: true,
    filter: (path) => !/\.c?js$/.test(path),
  });
  const options = [
    "--strict",
    "--declaration",
    "--module",
    "nodenext",
    "--target",
    "es2023",
    "--skipLibCheck",
  ];
  const tsc = resolve("node_modules/typescript/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc, ...options, "index.ts"], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(stdout).toBe("");
  expect(readFileSync(join(folder, "index.d.ts"), "utf8")).toContain(
    'import("terrasmith").LeafViews<string>',
  );
});
