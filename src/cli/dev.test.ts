import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { describeEachCli, describeWith } from "../../test/support/tools.js";
import { folderWith, greeter, greeterConfig } from "../package/fixtures/folders.js";
import { start, startTerrasmith, succeed } from "./fixtures/run.js";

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

describeEachCli("dev --inspect", (cli) => {
  it("lets a debugger and the CLI attach", async () => {
    const cwd = await folderWith(greeter({ "main.tf": greeterConfig() }));
    const dev = startTerrasmith(["dev", "--inspect", "--inspect-port", "0"], { cwd });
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
