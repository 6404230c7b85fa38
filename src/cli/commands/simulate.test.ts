import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { folderWith } from "../../bundle/fixtures/folders.js";
import { createSandbox } from "../../distribute/sandbox.js";
import { start, startTerrasmith, succeed, terrasmith } from "../fixtures/run.js";
import { bundledExample, startSimulator } from "../support/bundled.js";

describeWith(["terraform"], "simulate", (cli) => {
  it("prints settings that a shell can read, and stops cleanly", async () => {
    const cwd = await folderWith({ "main.tf": bundledExample("talos") });
    const temporary = await folderWith();
    await terrasmith(["install", "talos", "--dir", "mirror"], { cwd });
    const simulator = startTerrasmith(["simulate", "talos"], { env: { TMPDIR: temporary } });
    const [settings] = await simulator.next(/^[\s\S]*\n(?=# )/);

    const script = `${settings}"$0" init -plugin-dir=mirror && "$0" apply -auto-approve -no-color`;
    expect(await succeed("sh", ["-c", script, cli], { cwd })).toContain("2 added");
    expect((await simulator.stop()).code).toBe(0);
    expect(readdirSync(temporary)).toEqual([]);
  });

  it("refuses a state that it did not make, however its settings reach the provider", async () => {
    const cwd = await folderWith({ "main.tf": bundledExample("ocm") });
    const { mirror, env } = await createSandbox(await folderWith());
    await terrasmith(["install", "ocm", "--dir", mirror]);
    await succeed(cli, ["init"], { cwd, env });
    const apply = [`-chdir=${cwd}`, "apply", "-auto-approve", "-no-color"];
    const stored = () => JSON.parse(readFileSync(join(cwd, "terraform.tfstate"), "utf8")).resources;

    // Without the command, a stand-in passes for the real service.
    const real = await startSimulator("ocm");
    onTestFinished(real.close);
    await succeed(cli, apply, { env: { ...env, ...real.env } });
    const before = stored();

    const [printed] = await startTerrasmith(["simulate", "ocm"]).next(/^[\s\S]*\n(?=# )/);
    const pasted = (lines: string) =>
      start("sh", ["-c", `${lines}\n"$0" "$@"`, cli, ...apply], { env }).result;
    for (const run of [
      () => terrasmith(["simulate", "ocm", "--", cli, ...apply], { env }),
      () => pasted(printed),
      () => pasted(printed.match(/^export OCM_.*/gm).join("\n")),
    ]) {
      expect(await run()).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("this stand-in did not make"),
      });
      expect(stored()).toEqual(before);
    }
  });

  it.for(["talos", "enos"])(
    "refuses a real state of %s, given only its variables, and takes its own",
    { tags: ["slow"] },
    async (name) => {
      const [cwd, scratch] = await Promise.all(
        [1, 2].map(() => folderWith({ "main.tf": bundledExample(name) })),
      );
      const { mirror, env } = await createSandbox(await folderWith());
      await terrasmith(["install", name, "--dir", mirror]);
      for (const folder of [cwd, scratch]) await succeed(cli, ["init"], { cwd: folder, env });
      const apply = ["apply", "-auto-approve", "-no-color"];
      const stored = () => JSON.parse(readFileSync(join(cwd, "terraform.tfstate"), "utf8")).resources;

      const real = await startSimulator(name);
      onTestFinished(real.close);
      const variables = Object.entries(real.variables).map(([key, value]) => [`TF_VAR_${key}`, value]);
      await succeed(cli, apply, { cwd, env: { ...env, ...Object.fromEntries(variables) } });
      const before = stored();

      const [printed] = await startTerrasmith(["simulate", name]).next(/^[\s\S]*\n(?=# )/);
      const script = `${printed.replace(/^export (?!TF_VAR_).*/gm, "")}"$0" "$@"`;
      expect(await start("sh", ["-c", script, cli, ...apply], { cwd, env }).result).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("this stand-in did not make"),
      });
      expect(stored()).toEqual(before);

      await succeed("sh", ["-c", script, cli, ...apply], { cwd: scratch, env });
      await succeed("sh", ["-c", script, cli, "plan", "-detailed-exitcode"], { cwd: scratch, env });
    },
  );
});

it("runs a command with the settings, and ends with its exit code", async () => {
  const { code, stdout } = await terrasmith(["simulate", "ocm", "--", "sh", "-c", "env; exit 7"]);
  expect(stdout).toMatch(/^\w+=https?:\/\/(127\.0\.0\.1|localhost):\d+/m);
  expect(code).toBe(7);
});

it.each([
  [["ocm", "--nodes", "2"], "only for the stand-in of talos"],
  [["talos", "--nodes", "0"], "from 1 to 100"],
  [["talos", "--talos-version", "latest"], "a version such as"],
])("refuses %j", async (args, message) => {
  expect(await terrasmith(["simulate", ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
