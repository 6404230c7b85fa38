import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { describeEachCli, describeWith } from "../../../../test/support/tools.js";
import { folderWith, greeter, greeterConfig } from "../../../bundle/fixtures/folders.js";
import { start, startTerrasmith, succeed, terrasmith } from "../../fixtures/run.js";

describeWith(["terraform"], "dev", (cli) => {
  it("serves each edit with no new init, outlives a broken one, and traces to TypeScript", async () => {
    const cwd = await folderWith(
      greeter({ "main.tf": greeterConfig(), "new/word.ts": "export const word = ;" }),
    );
    const edit = (text: string) => writeFileSync(join(cwd, "src/word.ts"), text);
    const plan = () => start(cli, ["plan", "-no-color"], { cwd, env: { TF_LOG_PROVIDER: "debug" } }).result;
    const dev = startTerrasmith(["dev", "--dir", "it's a mirror"], { cwd });
    await dev.next(/Built greeter/);
    await succeed(cli, ["init", "-plugin-dir=it's a mirror"], { cwd });

    edit('export { word } from "../new/word.js";');
    await vi.waitUntil(() => dev.printed.stderr.includes("new/word.ts:1: Unexpected"), 120_000);
    expect((await plan()).stdout).toContain('text = "HELLO"');

    writeFileSync(join(cwd, "new/word.ts"), 'export const word = () => "bye";');
    await dev.next(/Built greeter/);
    expect((await plan()).stdout).toContain('text = "BYE"');

    edit("type Nothing = undefined;\n\nexport const word = () => (undefined as Nothing).text;");
    await dev.next(/Built greeter/);
    expect((await plan()).stderr).toContain(`${cwd}/src/word.ts:3:`);
    expect((await dev.stop()).code).toBe(0);
  });
});

describeWith(["terraform"], "dev, of a provider that awaits at the top level", (cli) => {
  it("serves an edit of an asset, and traces to TypeScript", async () => {
    const cwd = await folderWith(
      greeter({
        "main.tf": greeterConfig(),
        "package.json": '{ "terrasmith": { "assets": ["words"] } }',
        "words/word.dat": '"one"',
        "src/word.ts": `import { readFile } from "node:fs/promises";
          const text: string = await readFile(new URL("../words/word.dat", import.meta.url), "utf8");

          export const word = (): string => JSON.parse(text).trim();`,
      }),
    );
    const plan = () => start(cli, ["plan", "-no-color"], { cwd, env: { TF_LOG_PROVIDER: "debug" } }).result;
    const dev = startTerrasmith(["dev", "--dir", "mirror"], { cwd });
    await dev.next(/Built greeter/);
    await succeed(cli, ["init", "-plugin-dir=mirror"], { cwd });
    expect((await plan()).stdout).toContain('text = "ONE"');

    writeFileSync(join(cwd, "words/word.dat"), "null");
    await dev.next(/Built greeter/);
    expect((await plan()).stderr).toContain(`${cwd}/src/word.ts:4:`);
  });
});

it("follows a folder that is removed and made again", async () => {
  const word = (text: string) => `export const word = () => "${text}";`;
  const cwd = await folderWith(
    greeter({ "src/word.ts": 'export { word } from "./lib/word.js";', "src/lib/word.ts": word("a") }),
  );
  const dev = startTerrasmith(["dev", "--dir", "mirror"], { cwd });
  await dev.next(/Built greeter/);

  rmSync(join(cwd, "src/lib"), { recursive: true });
  await vi.waitUntil(() => dev.printed.stderr.includes("Could not resolve"), 120_000);
  mkdirSync(join(cwd, "src/lib"));
  writeFileSync(join(cwd, "src/lib/word.ts"), word("b"));
  await dev.next(/Built greeter/);
  writeFileSync(join(cwd, "src/lib/word.ts"), word("c"));
  await dev.next(/Built greeter/);
  expect(dev.printed.stderr.match(/^error/gm)).toHaveLength(1);
});

describeEachCli("dev --once", (cli) => {
  it("keeps the lock file good when the project moves, and through a plugin cache", async () => {
    const before = await folderWith(greeter({ "main.tf": greeterConfig() }));
    const after = join(await folderWith(), "moved");
    const plan = async (cwd: string, env = {}) => {
      expect(await terrasmith(["dev", "--once", "--dir", "mirror"], { cwd })).toMatchObject({ code: 0 });
      await succeed(cli, ["init", "-plugin-dir=mirror"], { cwd, env });
      return succeed(cli, ["plan", "-no-color"], { cwd });
    };
    expect(await plan(before)).toContain('text = "HELLO"');
    renameSync(before, after);
    expect(await plan(after)).toContain('text = "HELLO"');
    rmSync(join(after, ".terraform"), { recursive: true });
    expect(await plan(after, { TF_PLUGIN_CACHE_DIR: await folderWith() })).toContain('text = "HELLO"');
  });
});

describeEachCli("dev --inspect", (cli) => {
  it.each([
    ["localhost/terrasmith/greeter", ["--inspect"]],
    ["acme/greeter", ["--as", "acme/greeter"]],
  ])("lets a debugger and the CLI attach to %s", async (source, flags) => {
    const cwd = await folderWith(greeter({ "main.tf": greeterConfig(source) }));
    const dev = startTerrasmith(["dev", ...flags, "--inspect-port", "0"], { cwd });
    const [, setting] = await dev.next(/TF_REATTACH_PROVIDERS='(.*)'/);

    const address = await vi.waitUntil(() => /ws:\/\/(127\.0\.0\.1:\d+)/.exec(dev.printed.stderr)?.[1]);
    expect(await (await fetch(`http://${address}/json/list`)).json()).toMatchObject([{ type: "node" }]);
    const env = { TF_REATTACH_PROVIDERS: setting };
    expect(await succeed(cli, ["plan", "-no-color"], { cwd, env })).toContain('text = "HELLO"');

    await dev.stop();
    const [{ Pid }] = Object.values(JSON.parse(setting));
    expect(() => process.kill(Pid, 0)).toThrow("ESRCH");
  });
});
