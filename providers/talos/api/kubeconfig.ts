import { type Infer, shape } from "terrasmith/http";
import { parseYaml } from "../../shared/kubernetes/yaml.js";

export interface Kubeconfig {
  readonly raw: string;
  readonly clusterName: string;
  readonly server: string;
  /** PEM text, like the two below. */
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
}

const text = shape.string().default("");
const pem = text.transform((base64) => Buffer.from(base64, "base64").toString());

const cluster = shape.object({
  clusterName: text.at("name"),
  server: text.at("cluster", "server"),
  ca: pem.at("cluster", "certificate-authority-data"),
});
const user = shape.object({
  cert: pem.at("user", "client-certificate-data"),
  key: pem.at("user", "client-key-data"),
});
const file = shape.object({ clusters: shape.list(cluster).default([]), users: shape.list(user).default([]) });

/** Reads the first cluster and the first user, which are the only ones that Talos writes. */
export function parseKubeconfig(raw: string): Kubeconfig {
  const document = parseYaml(raw, "node's kubeconfig") ?? {};
  let entries: Infer<typeof file>;
  try {
    entries = file.read(document);
  } catch (cause) {
    throw new Error("The node's kubeconfig is not one that Talos writes.", { cause });
  }
  const [[cluster], [user]] = [entries.clusters, entries.users];
  const need = (value: string | undefined, name: string): string => {
    if (!value) throw new Error(`The node's kubeconfig has no ${name}.`);
    return value;
  };
  return {
    raw,
    clusterName: cluster?.clusterName ?? "",
    server: need(cluster?.server, "server"),
    ca: need(cluster?.ca, "certificate-authority-data"),
    cert: need(user?.cert, "client-certificate-data"),
    key: need(user?.key, "client-key-data"),
  };
}
