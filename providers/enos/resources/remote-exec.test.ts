import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { harness } from "terrasmith/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { describeEachCli, describeSlowWith, describeWith } from "../../../test/support/tools.js";
import { remoteExecAction } from "../actions/remote-exec.js";
import plugin from "../index.js";
import { eventually, sshdForTest } from "../test/fixtures/api.js";
import { providerBlock, scratchFolder, workspaceForTest } from "../test/fixtures/harness.js";
import { serveRelay } from "../test/fixtures/relay.js";
import { remoteExec } from "./remote-exec.js";

const count = 'echo run >>"$HOME/runs"';
const runsOn = ({ home }) => readFileSync(join(home, "runs"), "utf8").split("\n").length - 1;
const linger = 'while [ -d "$HOME" ] && [ ! -e "$HOME/release" ]; do sleep 0.1; done';

describeEachCli("enos_remote_exec", (cli) => {
  it("runs at create and when the sum changes, and not when an unknown input turns out the same", async () => {
    const sshd = await sshdForTest();
    const tf = await workspaceForTest(cli);
    const hcl = (name: string, trigger: number) => `${providerBlock({ ssh: sshd.transport })}
      resource "terraform_data" "name" {
        input            = "${name}"
        triggers_replace = ${trigger}
      }
      resource "enos_remote_exec" "greet" {
        environment = { NAME = terraform_data.name.output }
        content     = "echo Hello $NAME"
        scripts     = ["script.sh"]
        inline      = [${JSON.stringify(count)}, "", "echo inline; echo note >&2"]
      }`;
    writeFileSync(join(tf.dir, "script.sh"), "echo script");
    await tf.apply(hcl("world", 1));
    const created = await tf.state("enos_remote_exec.greet");
    expect(created).toMatchObject({ stdout: "inline\nscript\nHello world", stderr: "note" });

    expect(await tf.apply(hcl("world", 2))).toMatchObject({ "enos_remote_exec.greet": "update" });
    expect(runsOn(sshd)).toBe(1);

    writeFileSync(join(tf.dir, "script.sh"), "echo edited");
    expect(await tf.apply()).toEqual({ "enos_remote_exec.greet": "update" });
    expect(await tf.state("enos_remote_exec.greet")).toMatchObject({
      id: created.id,
      stdout: "inline\nedited\nHello world",
    });
    await tf.destroy();
    expect(runsOn(sshd)).toBe(2);
  });
});

describeSlowWith(["terraform", "sshd"], "enos_remote_exec under Terraform", (cli) => {
  it("logs output while the command runs, and signals it on Ctrl-C", async () => {
    const sshd = await sshdForTest();
    const tf = await workspaceForTest(cli);
    const script = `trap 'touch "$HOME/signalled"; exit' TERM; echo under' 'way; ${linger}`;
    await tf.write(`${providerBlock({ ssh: sshd.transport })}
      resource "enos_remote_exec" "slow" { inline = [${JSON.stringify(script)}] }`);
    const apply = await tf.start(["apply", "-auto-approve", "-no-color"]);
    await eventually(() => expect(tf.logs).toContain("under way"));
    apply.interrupt();

    expect(await apply.result).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("inline[0] was stopped"),
    });
    await eventually(() => expect(existsSync(join(sshd.home, "signalled"))).toBe(true));
    await eventually(() => expect(readdirSync(sshd.tmp)).toEqual([]));
    expect(await tf.state("enos_remote_exec.slow")).toBeUndefined();
  });

  it("is an action too", async () => {
    const sshd = await sshdForTest();
    const tf = await workspaceForTest(cli);
    await tf.write(`${providerBlock({ ssh: sshd.transport })}
      action "enos_remote_exec" "hello" {
        config { inline = ["echo step $((1 + 1))"] }
      }`);
    const result = await tf.run([
      "apply",
      "-auto-approve",
      "-no-color",
      "-invoke=action.enos_remote_exec.hello",
    ]);
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("step 2") });
  });
});

describeWith(["sshd"], "enos_remote_exec", () => {
  it("runs nothing when only the transport changes, even to another kind", async () => {
    const sshd = await sshdForTest();
    const exec = harness(plugin).resource(remoteExec);
    const { state } = await exec.apply({ inline: [count, "echo once"], transport: { ssh: sshd.transport } });
    const transport = { nomad: { host: "http://127.0.0.1:1" } };
    expect(await exec.apply({ inline: [count, "echo once"], transport })).toMatchObject({
      action: "update",
      state: { id: state.id, sum: state.sum, stdout: "once" },
    });
    expect(runsOn(sshd)).toBe(1);
  });

  it("keeps the old sum when the link is cut in mid-script, and does not run it again", async () => {
    const sshd = await sshdForTest();
    const relay = await serveRelay(sshd.port);
    onTestFinished(relay.close);
    const h = harness(plugin, {
      config: { transport: { ssh: { ...sshd.transport, host: `127.0.0.1:${relay.port}` } } },
    });
    const exec = h.resource(remoteExec);
    const { state } = await exec.apply({ inline: ["echo old"] });

    const update = exec.apply({ inline: [`${count}; echo halfway; ${linger}`] }).catch((error) => error);
    await eventually(() => expect(JSON.stringify(h.logs)).toContain("halfway"));
    relay.cut();
    expect((await update).message).toMatch(/no exit status arrived.*stdout so far:\nhalfway/s);
    expect(exec.state).toEqual(state);
    expect(runsOn(sshd)).toBe(1);
  });

  it("saves the journals of a host on which a command failed", async () => {
    const sshd = await sshdForTest();
    sshd.install("systemctl", '[ "$2" = vault ]');
    sshd.install("journalctl", "echo sealed");
    const folder = join(scratchFolder(), "debug");
    vi.stubEnv("ENOS_DEBUG_DATA_ROOT_DIR", folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    const h = harness(plugin, {
      config: { transport: { ssh: sshd.transport }, debug_data_root_dir: `${folder}-unused` },
    });

    await expect(h.resource(remoteExec).apply({ inline: ["exit 2"] })).rejects.toThrow("status 2");
    const saved = join(folder, "vault_127.0.0.1.log");
    expect(readdirSync(folder)).toHaveLength(1);
    expect([readFileSync(saved, "utf8"), statSync(saved).mode & 0o777]).toEqual(["sealed\n", 0o600]);
    expect(h.warnings.join()).toContain(saved);
  });

  it.runIf(process.platform === "linux")(
    "names a variable that is too large, at plan and at apply",
    async () => {
      const sshd = await sshdForTest();
      const h = harness(plugin, { config: { transport: { ssh: sshd.transport } } });
      const exec = h.resource(remoteExec);
      const inline = ["printenv A B | wc -c"];
      const { state } = await exec.apply({ inline, environment: { A: "a".repeat(1e5), B: "b".repeat(1e5) } });
      expect([Number(state.stdout), h.warnings]).toEqual([200_002, []]);

      const config = { inline: [count], environment: { BIG: "x".repeat(3e6) } };
      const message = /too large.*BIG, takes 3000005 bytes.*131072 for one/s;
      await exec.plan(config);
      expect(h.warnings.join()).toMatch(message);
      await expect(exec.apply(config)).rejects.toThrow(message);
      expect(readdirSync(sshd.home)).toEqual([]);
    },
  );

  it.each([
    [{}, "at least one of inline, scripts and content"],
    [{ scripts: ["absent.sh"] }, /absent\.sh.*scripts\[0\]/s],
    [{ inline: ["true", null] }, "inline[1]"],
    [{ inline: ["true"], environment: { "A;B": "value" } }, 'has "A;B"'],
    [{ inline: ["true"], environment: { A: "a\0b" } }, "NUL"],
  ])("refuses %j at plan, as does the action", async (config, message) => {
    await expect(harness(plugin).resource(remoteExec).plan(config)).rejects.toThrow(message);
    await expect(harness(plugin).invoke(remoteExecAction, config)).rejects.toThrow(message);
  });
});
