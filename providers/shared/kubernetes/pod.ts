import { existsSync } from "node:fs";
import { isIPv6 } from "node:net";
import { join } from "node:path";
import { Entry } from "./entry.js";

/** A pod's own cluster and service account, as a kubeconfig would give them. */
export interface Pod {
  readonly cluster: Entry;
  readonly user: Entry;
}

/** The pod that this process runs in, if it has a service account's token. The test is kubectl's. */
export function findPod(
  env: NodeJS.ProcessEnv = process.env,
  directory = "/var/run/secrets/kubernetes.io/serviceaccount",
): Pod | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port || !existsSync(join(directory, "token"))) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const ca = existsSync(join(directory, "ca.crt")) ? "ca.crt" : undefined;
  return {
    cluster: new Entry("this pod's cluster", directory, { server, "certificate-authority": ca }),
    user: new Entry("this pod's service account", directory, { tokenFile: "token" }),
  };
}
