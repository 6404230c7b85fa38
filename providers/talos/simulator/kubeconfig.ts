import { gzipSync } from "node:zlib";
import { stringify } from "yaml";
import type { NodeConfig } from "./node-config.js";
import { certify } from "./pki.js";

export async function issueKubeconfig(config: NodeConfig, now: number): Promise<string> {
  const { cert, key } = await certify({
    subject: "O=system:masters, CN=admin",
    issuer: config.kubernetesAuthority,
    from: now - 10_000,
    lifetime: config.kubeconfigLifetime + 10_000,
  });
  const cluster = config.clusterName;
  const user = `admin@${cluster}`;
  const access = {
    server: config.clusterEndpoint,
    "certificate-authority-data": btoa(config.kubernetesAuthority.cert),
  };
  return stringify(
    {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: cluster, cluster: access }],
      users: [{ name: user, user: { "client-certificate-data": btoa(cert), "client-key-data": btoa(key) } }],
      contexts: [{ context: { cluster, namespace: "default", user }, name: user }],
      "current-context": user,
    },
    { lineWidth: 0 },
  );
}

/** As Talos sends it: one header and the content, with no padding and no end blocks. */
export function unfinishedArchive(name: string, text: string): Buffer {
  const content = Buffer.from(text);
  const header = Buffer.alloc(512);
  const octal = (value: number, offset: number, digits: number): number =>
    header.write(`${value.toString(8).padStart(digits, "0")}\0`, offset);
  header.write(name, 0);
  octal(0o600, 100, 7);
  octal(0, 108, 7);
  octal(0, 116, 7);
  octal(content.length, 124, 11);
  octal(Math.floor(Date.now() / 1000), 136, 11);
  header.write("        0", 148);
  header.write("ustar\x0000", 257);
  octal(
    header.reduce((sum, byte) => sum + byte, 0),
    148,
    6,
  );
  return gzipSync(Buffer.concat([header, content]));
}
