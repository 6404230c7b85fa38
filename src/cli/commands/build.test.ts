import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readFiles } from "../../bundle/files.js";
import { folderWith, greeter } from "../../bundle/fixtures/folders.js";
import { terrasmith } from "../fixtures/run.js";

it("gives the same bytes in any folder, with the licences of what is in them", async () => {
  const here = await folderWith(greeter());
  const nested = Object.entries(greeter()).map(([path, text]) => [`further/down/${path}`, text]);
  const there = await folderWith(Object.fromEntries(nested));
  await terrasmith(["build"], { cwd: here });
  await terrasmith(["build", "further/down", "--out", "out"], { cwd: there });

  expect(await readFiles(join(there, "out"))).toEqual(await readFiles(join(here, "dist")));
  const notices = readFileSync(join(here, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  expect(notices).toContain("shout 4.5.6 (MIT)\n\nPermission to shout is granted");
  expect(notices).toMatch(/^terrasmith \S+ \(Apache-2.0\)$/m);
  expect(notices).toMatch(/^@msgpack\/msgpack /m);
  expect(readFileSync(join(here, "dist/LICENSE.txt"), "utf8")).toBe("The greeter's own licence\n");
});

it("replaces an earlier build, and nothing else", async () => {
  const cwd = await folderWith(greeter({ "dist/terraform-provider-greeter_v1.0.0": "" }));
  await terrasmith(["build"], { cwd });
  expect(readdirSync(join(cwd, "dist")).filter((name) => name.startsWith("terraform"))).toEqual([
    "terraform-provider-greeter_v1.2.3",
  ]);
  expect((await terrasmith(["build", "--out", "src"], { cwd })).stderr).toContain("src holds index.ts");
  expect(readdirSync(join(cwd, "src"))).toEqual(["index.ts", "word.ts"]);
});

const reserved = greeter()["src/index.ts"].replace("text: t.string()", "count: t.string()");

it.each([
  [{ "src/index.ts": reserved }, /greeter_greeting[\s\S]*count/],
  [{ "src/index.ts": "export default 1;" }, /Its default export is not a plugin/],
  [{ "src/index.ts": 'throw new Error("Oops"); export default 1;' }, /Cannot load src\/index.ts: Oops/],
  [
    { "node_modules/shout/index.js": 'require("fs").readFileSync("node_modules/shout/LICENSE.md");' },
    /node_modules\/shout\/index.js fails to load outside the project: ENOENT/,
  ],
  [
    { "node_modules/shout/index.js": 'process.kill(process.pid, "SIGUSR2");' },
    /crashed Node .* with SIGUSR2/,
  ],
  [{ "src/word.ts": "export const word = await new Promise(() => {});" }, /awaits what never comes/],
  [{ "package.json": '\ufeff{ "version": "1.0" }' }, /The version "1.0" in .*package.json must be/],
])("refuses what Terraform could not run (%#)", async (files, message) => {
  const { code, stderr } = await terrasmith(["build"], { cwd: await folderWith(greeter(files)) });
  expect(stderr).toMatch(message);
  expect(code).toBe(1);
});

it("warns of a file that does not ship, and replaces a build that has one", async () => {
  const cwd = await folderWith(
    greeter({
      "src/word.txt": "hi",
      "src/word.ts": `import { readFileSync } from "node:fs";
        export const word = () => readFileSync(new URL("word.txt", import.meta.url), "utf8");`,
    }),
  );
  expect((await terrasmith(["build"], { cwd })).stderr).toContain(
    "warning: src/word.ts:2 reads src/word.txt",
  );

  writeFileSync(join(cwd, "package.json"), '{ "terrasmith": { "assets": ["src/word.txt"] } }');
  await terrasmith(["build"], { cwd });
  expect(await terrasmith(["build"], { cwd })).toMatchObject({
    stdout: expect.stringContaining("with 1 file of the project"),
    stderr: "",
  });
  rmSync(join(cwd, "dist/main.cjs"));
  expect((await terrasmith(["build"], { cwd })).stderr).toContain("dist holds files");
});

it("accepts a chunk that needs a package which is left out on purpose", async () => {
  const cwd = await folderWith(
    greeter({
      "package.json": '{ "terrasmith": { "external": ["driver"] } }',
      "node_modules/shout/index.js": 'require("driver/lib");',
    }),
  );
  expect(await terrasmith(["build"], { cwd })).toMatchObject({ code: 0, stderr: "" });
});

const lacking = 'require("fs").readFileSync("node_modules/shout/LICENSE.md");';
const importing = (expression: string) =>
  greeter()["src/index.ts"].replace('await import("shout")', expression);

it.for([
  ["needs a variable", { "node_modules/shout/index.js": "new URL(process.env.SHOUT_URL);" }],
  [
    "reads Terraform's folder",
    { "node_modules/shout/index.js": 'require("fs").readFileSync("shout.conf");' },
  ],
  [
    "is imported inside try, through another",
    {
      "node_modules/shout/index.js": lacking,
      "src/loud.ts": 'export const load = () => import("shout");',
      "src/index.ts": importing(
        'await (async () => { try { return await (await import("./loud.js")).load(); } catch { return { shout: String }; } })()',
      ),
    },
  ],
  [
    "is a shipped package, imported before catch()",
    {
      "package.json": '{ "terrasmith": { "external": ["shout"] } }',
      "node_modules/shout/index.js": lacking,
      "src/index.ts": importing('await import("shout").catch(() => ({ shout: String }))'),
    },
  ],
])("only warns of a chunk that fails to load and %s", { tags: ["slow"] }, async ([, files]) => {
  const cwd = await folderWith(greeter(files));
  const { code, stderr } = await terrasmith(["build"], { cwd });
  expect(stderr).toMatch(/^warning: node_modules\/shout\S* fails to load outside the project/);
  expect(code).toBe(0);

  const settings = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8")).terrasmith;
  const assets = [/add "(!.*?)"/.exec(stderr)[1]];
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ terrasmith: { ...settings, assets } }));
  expect(await terrasmith(["build"], { cwd })).toMatchObject({ code: 0, stderr: "" });
});

it("warns that a write-only attribute can never force a replacement", async () => {
  const index = `import { provider, t } from "terrasmith";
    const acme = provider("acme");
    export default acme.plugin([acme.resource("user", { schema: { key: t.string().writeOnly().replace() }, create() {} })]);`;
  const { code, stderr } = await terrasmith(["build"], {
    cwd: await folderWith(greeter({ "src/index.ts": index })),
  });
  expect(stderr).toMatch(/warning: resource acme_user: key is write-only.*replace\(\) does nothing/);
  expect(code).toBe(0);
});
