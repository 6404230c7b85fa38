// What enos_local_exec and enos_remote_exec have in common, on this machine and on every transport.

import { Unknown } from "terrasmith";
import { harness, useClock } from "terrasmith/testing";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { describeEachCli, describeWith } from "../../../test/support/tools.js";
import { remoteExecAction } from "../actions/remote-exec.js";
import plugin from "../index.js";
import { localExec } from "../resources/local-exec.js";
import { remoteExec } from "../resources/remote-exec.js";
import { type EnosSimulation, simulate } from "../simulator/index.js";
import { eventually } from "./fixtures/api.js";
import { sharedSshd, simulatedTransports, workspaceForTest } from "./fixtures/harness.js";

/** Keeps real time, but lets a test see the pending limits and end those of one length early. */
function controlLimits() {
  const pending = new Map<() => void, number>();
  const start = (milliseconds, run) => {
    const timer = setTimeout(run, milliseconds);
    pending.set(run, milliseconds);
    return () => pending.delete(run) && clearTimeout(timer);
  };
  onTestFinished(useClock({ pause: start, limit: start }));
  return {
    lengths: () => [...pending.values()],
    async expire(length: number) {
      await eventually(() => expect([...pending.values()]).toContain(length));
      for (const [run, milliseconds] of [...pending]) if (milliseconds === length) run();
    },
  };
}

describeWith(["sshd"], "an exec resource", () => {
  const sshd = sharedSshd();
  let simulation: EnosSimulation;
  beforeAll(async () => {
    simulation = await simulate();
  });
  afterAll(() => simulation.close());
  const linger = () => `while [ -d ${simulation.home} ]; do sleep 0.1; done`;

  for (const kind of ["local", "ssh"]) describe(`on ${kind}`, () => behavesAsAnExec(kind));
  for (const kind of ["kubernetes", "nomad"])
    describe(`on ${kind}`, { tags: ["slow"] }, () => behavesAsAnExec(kind));

  function behavesAsAnExec(kind: string) {
    function setUp() {
      const transports = { ssh: sshd().transport, ...simulatedTransports(simulation.variables) };
      const h = harness(plugin, {
        config: kind === "local" ? {} : { transport: { [kind]: transports[kind] } },
      });
      const logged = (text) => eventually(() => expect(h.logs.join()).toContain(text));
      return { h, logged, exec: h.resource(kind === "local" ? localExec : remoteExec) };
    }

    it("has no time limit until timeouts gives one, and then stops the command", async () => {
      const limits = controlLimits();
      const { exec, logged } = setUp();
      const { state } = await exec.apply({ inline: ["echo $$"] });
      const timeouts = { update: "1h" };
      expect((await exec.apply({ inline: ["echo $$"], timeouts })).state.stdout).toBe(state.stdout);

      const update = exec.apply({ inline: [`echo halfway; ${linger()}`], timeouts }).catch((error) => error);
      await logged("halfway");
      await limits.expire(3_600_000);
      expect((await update).message).toMatch(
        /was stopped.*Timed out after 1h.*halfway.*set update in the timeouts/s,
      );
      expect(exec.state.sum).toBe(state.sum);

      const other = setUp();
      const create = other.exec.apply({ inline: [`echo begun; ${linger()}`] }).catch((error) => error);
      await other.logged("begun");
      // What is left are the intervals of keepalives.
      expect(Math.max(0, ...limits.lengths())).toBeLessThanOrEqual(10_000);
      other.h.interrupt();
      expect((await create).message).toContain("was stopped");
    });

    it("says that a background process holds it, while it waits and when it is stopped", async () => {
      const limits = controlLimits();
      const { h, exec, logged } = setUp();
      const apply = exec.apply({ inline: [`${linger()} &`] }).catch((error) => error);
      while (!h.logs.join().includes("background")) await limits.expire(3000);
      await logged(">/dev/null 2>&1 &");
      h.interrupt();
      expect((await apply).message).toContain("The wait for the background process of inline[0] was stopped");
      expect(h.warnings.join()).toContain("left a process in the background that holds its output");
    });

    it("keeps sensitive output out of stdout, the log and errors, and moves it without running again", async () => {
      const { h, exec } = setUp();
      const inline = ["printf made-$$"];
      const { state } = await exec.apply({ inline, sensitive_output: true });
      expect(state).toMatchObject({ stdout: "", stderr: "", sensitive_stderr: "" });
      expect(state.sensitive_stdout).toMatch(/^made-\d+$/);

      const failing = { inline: ["echo made-1; echo made-2 >&2; exit 3"], sensitive_output: true };
      const { message } = await exec.apply(failing).catch((error) => error);
      expect(message).toMatch(/status 3.*not shown, because sensitive_output/s);
      expect([message, ...h.logs].join()).not.toContain("made-");

      const shown = (await exec.apply({ inline })).state;
      expect([shown.stdout, shown.sensitive_stdout]).toEqual([state.sensitive_stdout, undefined]);
      const atPlan = { inline, sensitive_output: Unknown };
      expect((await exec.apply({ inline, sensitive_output: true }, { atPlan })).state).toEqual(state);
    });

    const environment = { TOKEN: "it's-secret" };
    const leaks = (...texts) => texts.flat().filter((text) => /s-sec|-secret|it\W+s-/.test(text));

    it.each(["sh", "bash"])(
      "masks a variable under set -x and export -p in %s, however it is split",
      async (shell) => {
        const { h, exec } = setUp();
        const inPieces =
          'export -p | grep TOKEN | { IFS=- read -r a b; printf %s "$a-"; sleep 0.1; echo "$b"; }';
        const script = `set -x; : "$TOKEN" "a $TOKEN"; set +x; export -p | grep TOKEN; ${inPieces}; exit 1`;
        const inline = [`${shell} -s <<'END'\n${script}\nEND`];
        const { message } = await exec.apply({ inline, environment }).catch((error) => error);
        expect(message.match(/\(sensitive value\)/g)).toHaveLength(4);
        expect(h.logs.join()).toContain("(sensitive value)");
        expect(leaks(message, h.logs)).toEqual([]);
      },
    );

    it("shows no half of a variable where the output is cut, at either end", async () => {
      const { h, exec, logged } = setUp();
      // The last 16 KiB begin inside the variable.
      const long = `echo "$TOKEN"; printf '%16374s\\n' end; exit 1`;
      const failed = await exec.apply({ inline: [long], environment }).catch((error) => error);
      expect(failed.message).toContain("earlier output left out");

      const half = `printf 'whole line\\n%.9s' "$TOKEN"; ${linger()}`;
      const stopped = exec.apply({ inline: [half], environment }).catch((error) => error);
      await logged("whole line");
      h.interrupt();
      expect((await stopped).message).toContain("whole line");
      expect(leaks(failed.message, (await stopped).message, h.logs)).toEqual([]);
    });
  }

  it("gives the action a timeout too", async () => {
    const h = harness(plugin, { config: { transport: { ssh: sshd().transport } } });
    const invoked = h.invoke(remoteExecAction, { inline: [linger()], timeouts: { invoke: "300ms" } });
    await expect(invoked).rejects.toThrow(/Timed out after 300ms.*set invoke in the timeouts/s);
  });
});

describeEachCli("sensitive_output", (cli) => {
  it("is hidden by the CLI, while stdout can still be a plain output", { tags: ["slow"] }, async () => {
    const tf = await workspaceForTest(cli);
    const hcl = (sensitive: boolean) => `
      resource "enos_local_exec" "plain" { inline = ["printf shown"] }
      resource "enos_local_exec" "token" {
        inline           = ["printf made-%s token"]
        sensitive_output = true
        timeouts         = { create = "5m" }
      }
      output "plain" { value = enos_local_exec.plain.stdout }
      output "token" {
        value     = enos_local_exec.token.sensitive_stdout
        sensitive = ${sensitive}
      }`;
    await tf.apply(hcl(true));
    expect(await tf.outputs()).toEqual({ plain: "shown", token: "made-token" });
    expect((await tf.run(["show", "-no-color"])).stdout + tf.logs).not.toContain("made-token");
    await expect(tf.plan(hcl(false))).rejects.toThrow("Output refers to sensitive values");
  });
});
