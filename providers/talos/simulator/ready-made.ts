import { stringify } from "yaml";
import { certify, type Pair } from "./pki.js";

export interface ReadyMadeCluster {
  readonly authority: Pair;
  /** An administrator's credentials in PEM, with the key labelled as talosctl labels it. */
  readonly admin: { readonly ca: string; readonly crt: string; readonly key: string };
  config(type: "controlplane" | "worker", more?: { machine?: object; cluster?: object }): string;
}

/** Secrets and the smallest machine configurations, for nodes that start out configured. */
export async function readyMadeCluster(endpoint: string): Promise<ReadyMadeCluster> {
  const authority = await certify({ subject: "O=talos" });
  const kubernetes = await certify({ subject: "O=kubernetes", algorithm: "ec" });
  const { cert, key } = await certify({ subject: "O=os:admin", issuer: authority });
  return {
    authority,
    admin: { ca: authority.cert, crt: cert, key: key.replaceAll("PRIVATE KEY", "ED25519 PRIVATE KEY") },
    config(type, { machine, cluster } = {}) {
      const held = (pair: Pair): object => ({
        crt: btoa(pair.cert),
        key: type === "worker" ? "" : btoa(pair.key),
      });
      const document = {
        version: "v1alpha1",
        machine: { type, ca: held(authority), install: { disk: "/dev/sda" }, ...machine },
        cluster: { clusterName: "demo", controlPlane: { endpoint }, ca: held(kubernetes), ...cluster },
      };
      return stringify(document, { lineWidth: 0 });
    },
  };
}
