import { stringAt } from "../../shared/http/json.js";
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

/** Reads the first cluster and the first user, which are the only ones that Talos writes. */
export function parseKubeconfig(raw: string): Kubeconfig {
  const document = parseYaml(raw, "node's kubeconfig");
  const field = (kind: string, name: string): string => {
    const value = stringAt(document, `${kind}s`, 0, kind, name);
    if (!value) throw new Error(`The node's kubeconfig has no ${name}.`);
    return value;
  };
  const pem = (kind: string, name: string): string => Buffer.from(field(kind, name), "base64").toString();
  return {
    raw,
    clusterName: stringAt(document, "clusters", 0, "name") ?? "",
    server: field("cluster", "server"),
    ca: pem("cluster", "certificate-authority-data"),
    cert: pem("user", "client-certificate-data"),
    key: pem("user", "client-key-data"),
  };
}
