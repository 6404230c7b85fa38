// Every type against a real sshd, whose login shell runs ~/.bashrc on the session's own input.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { remoteExecAction } from "../actions/remote-exec.js";
import plugin from "../index.js";
import { file } from "../resources/file.js";
import { hostInfo } from "../resources/host-info.js";
import { remoteExec } from "../resources/remote-exec.js";
import { sshdForTest } from "./fixtures/api.js";
import { isIsolated } from "./fixtures/sshd.js";

async function hostWith(bashrc: string, settings = {}) {
  const sshd = await sshdForTest();
  writeFileSync(join(sshd.home, ".bashrc"), bashrc);
  return { sshd, h: harness(plugin, { config: { transport: { ssh: { ...sshd.transport, ...settings } } } }) };
}

function applyEveryType(h) {
  const command = { inline: ['echo "$DIR/cache" | tee -a ~/ran'], environment: { DIR: "/a" } };
  return [
    h.resource(remoteExec).apply(command),
    h.invoke(remoteExecAction, command),
    h.resource(hostInfo).apply({}),
    h.resource(file).apply({ content: "touch ~/misrun\n", destination: "~/file" }),
  ];
}

describeWith(["sshd"], "a .bashrc", () => {
  const withBash = it.runIf(isIsolated || userInfo().shell?.endsWith("/bash"));

  withBash.each(["read -r -t 0.3 answer", "read -r -n 5 -t 0.3 answer"])(
    "with `%s` does no harm",
    async (bashrc) => {
      const { sshd, h } = await hostWith(bashrc);
      const [exec, progress, info] = await Promise.all(applyEveryType(h));
      expect([exec.state.stdout, progress, info.state.hostname]).toEqual([
        "/a/cache",
        ["/a/cache"],
        hostname(),
      ]);
      expect(readFileSync(join(sshd.home, "file"), "utf8")).toBe("touch ~/misrun\n");
      expect(readdirSync(sshd.home)).toEqual([".bashrc", "file", "ran"]);
    },
  );

  withBash("with `read -r answer` is named as the likely cause, and nothing runs", async () => {
    const { sshd, h } = await hostWith("read -r answer", { shell_timeout: "500ms" });
    for (const { reason } of await Promise.allSettled(applyEveryType(h))) {
      expect(reason.message).toMatch(/nothing ran.*likely cause is a start-up file, such as ~\/\.bashrc/s);
    }
    expect(readdirSync(sshd.home)).toEqual([".bashrc"]);
  });

  withBash("that never ends holds up no resource that waits for a session", { tags: ["slow"] }, async () => {
    const { h } = await hostWith('while [ -d "$HOME" ]; do sleep 1; done', { shell_timeout: "500ms" });
    const results = await Promise.allSettled(
      Array.from({ length: 11 }, () => h.resource(hostInfo).apply({})),
    );
    const causes = results.map(({ reason }) => /start-up file|opened no session/.exec(reason.message)?.[0]);
    // The eleventh may be given a channel that sshd still holds, before a second connection is up.
    const eleventh = expect.toBeOneOf(["opened no session", "start-up file"]);
    expect(causes.sort()).toEqual([eleventh, ...Array(10).fill("start-up file")]);
  });

  withBash("that blocks a refresh leaves the stored facts, with a warning", async () => {
    const { sshd, h } = await hostWith("");
    const { state } = await h.resource(hostInfo).apply({});
    writeFileSync(join(sshd.home, ".bashrc"), "read -r answer");
    const later = harness(plugin, {
      config: { transport: { ssh: { ...sshd.transport, shell_timeout: "300ms" } } },
    });
    const info = later.resource(hostInfo);
    await info.restore(state, { version: 1 });
    expect(await info.refresh()).toEqual(state);
    expect(later.warnings.join()).toMatch(/stored facts were kept.*start-up file/s);
  });
});
