// Keeps code that runs inside the test process away from the user's credentials and off the network.
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const inherited =
  /^(TF_|OCM_|RHCS_|AWS_|PVN_|ENOS_|NOMAD_|GOOGLE_|GCE_|CLOUDSDK_|KUBE|TALOS|SSH_AUTH_SOCK$|XDG_)|_proxy$/i;
for (const name of Object.keys(process.env)) {
  if (inherited.test(name)) delete process.env[name];
}

const home = mkdtempSync(join(tmpdir(), "terrasmith-home-"));
// Google's library can ask the metadata server even with detection off, so it is given one of ours.
const metadata = createServer((_request, response) => response.writeHead(404).end());
await new Promise<void>((resolve) => metadata.listen(0, "127.0.0.1", resolve));

Object.assign(process.env, {
  HOME: home,
  CHECKPOINT_DISABLE: "1",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  METADATA_SERVER_DETECTION: "none",
  GCE_METADATA_HOST: `127.0.0.1:${(metadata.address() as AddressInfo).port}`,
  ENOS_PUBLIC_IP_SERVICES: `http://127.0.0.1:${(metadata.address() as AddressInfo).port}`,
});

afterAll(() => {
  metadata.close();
  rmSync(home, { recursive: true, force: true });
});
