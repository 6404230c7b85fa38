import { rmSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../../../test/support/tools.js";
import { serveTcpProxy } from "../../shared/simulator/tcp-proxy.js";
import { suites } from "./fixtures/fault-suites.js";
import { sharedSshd } from "./fixtures/harness.js";
import type { Sshd } from "./fixtures/sshd.js";

async function overSsh(sshd: Sshd) {
  const { faults, port, close } = await serveTcpProxy({ target: sshd.port });
  const ssh = { ...sshd.transport, host: `127.0.0.1:${port}`, connect_timeout: "5s" };
  rmSync(join(sshd.home, "result"), { force: true });
  return { faults, close, transport: { ssh }, folders: [sshd.home, sshd.tmp] };
}

describeWith(["sshd"], "a real sshd", () => {
  const sshd = sharedSshd();
  suites("SSH", () => overSsh(sshd()), { sample: 5, without: ["throttle", "server-error", "expired"] });
});
