import { rmSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../../../test/support/tools.js";
import { suites } from "./fixtures/fault-suites.js";
import { sharedSshd } from "./fixtures/harness.js";
import type { Sshd } from "./fixtures/sshd.js";

async function overSsh(sshd: Sshd) {
  const provider = (url: string) => ({
    transport: { ssh: { ...sshd.transport, host: new URL(url).host, connect_timeout: "5s" } },
  });
  rmSync(join(sshd.home, "result"), { force: true });
  return { url: `ssh://127.0.0.1:${sshd.port}`, provider, close() {}, folders: [sshd.home, sshd.tmp] };
}

describeWith(["sshd"], "a real sshd", () => {
  const sshd = sharedSshd();
  suites("SSH", () => overSsh(sshd()), { sample: 5 });
});
