import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { faultSuite, type Scenario } from "../../test/faults/suite.js";
import { describeWith } from "../../test/support/tools.js";
import { serveTcpProxy } from "../shared/simulator/tcp-proxy.js";
import { file } from "./file.js";
import { entry, sharedSshd, simulatedTransports } from "./fixtures/harness.js";
import type { Sshd } from "./fixtures/sshd.js";
import { hostInfo } from "./host-info.js";
import plugin from "./index.js";
import { remoteExec } from "./remote-exec.js";
import { simulate } from "./simulator/index.js";

async function overSsh(sshd: Sshd) {
  const { faults, port, close } = await serveTcpProxy({ target: sshd.port });
  const ssh = { ...sshd.transport, host: `127.0.0.1:${port}`, connect_timeout: "5s" };
  rmSync(join(sshd.home, "result"), { force: true });
  return { faults, close, transport: { ssh }, folders: [sshd.home, sshd.tmp] };
}

async function overWebSocket(kind: "kubernetes" | "nomad") {
  const { faults, close, home, variables } = await simulate();
  return { faults, close, transport: { [kind]: simulatedTransports(variables)[kind] }, folders: [home] };
}

/** The file that the resource is there to write, once the target has tidied up after any lost session. */
async function contents([home, ...others]: string[]) {
  const leftovers = () =>
    [home, ...others].flatMap((folder) => readdirSync(folder)).filter((name) => /enos-/.test(name));
  for (let waits = 0; waits < 1000 && leftovers().length > 0; waits++) await sleep(20);
  return [existsSync(join(home, "result")) ? readFileSync(join(home, "result"), "utf8") : "", ...leftovers()];
}

const written = { create: ["one"], update: ["two"], delete: [expect.stringMatching(/^(one|two)$/)] };
const write = (text: string) => ({ inline: [`printf ${text} >"$HOME/$$" && mv "$HOME/$$" "$HOME/result"`] });
const cases = [
  { type: "enos_host_info", resource: hostInfo, create: {}, expected: { create: [""], delete: [""] } },
  {
    type: "enos_remote_exec",
    resource: remoteExec,
    create: write("one"),
    update: write("two"),
    expected: written,
  },
  {
    type: "enos_file",
    resource: file,
    create: { destination: "~/result", content: "one" },
    update: { destination: "~/result", content: "two" },
    expected: written,
  },
];

function suites(variant: string, connect, options: Partial<Scenario>): void {
  for (const { create, update, ...scenario } of cases) {
    const start = async () => {
      const { faults, close, transport, folders } = await connect();
      return { faults, close, provider: { transport }, create, update, objects: () => contents(folders) };
    };
    faultSuite({ ...scenario, ...options, variant, plugin, entry, start });
  }
}

describeWith(["sshd"], "a real sshd", () => {
  const sshd = sharedSshd();
  suites("SSH", () => overSsh(sshd()), { sample: 5, without: ["throttle", "server-error", "expired"] });
});
suites("Kubernetes", () => overWebSocket("kubernetes"), { sample: 2 });
suites("Nomad", () => overWebSocket("nomad"), { sample: 2 });
