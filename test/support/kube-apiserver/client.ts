import type { Reply } from "terrasmith/http";
import { stringify } from "yaml";
import type { loopbackCertificates } from "../../../providers/shared/simulator/certificates.js";
import { sendOnce } from "../send-once.js";

/** All that another process needs to use a server. */
export interface KubeAddress {
  url: string;
  /** The CA signs the server's certificate, and `client`, which the server accepts. */
  certificates: Awaited<ReturnType<typeof loopbackCertificates>>;
}

export interface KubeApiserver extends KubeAddress {
  /** A kubeconfig whose only context is "test". "admin" may do anything; "limited" and "guest", nothing. */
  kubeconfig(user?: string): string;
  /** Sends JSON as the administrator. PATCH is a merge patch. */
  request(method: string, path: string, body?: unknown): Promise<Reply>;
}

export function clientOf({ url, certificates }: KubeAddress): KubeApiserver {
  const kubeconfig = (user = "admin"): string =>
    stringify({
      apiVersion: "v1",
      kind: "Config",
      "current-context": "test",
      contexts: [{ name: "test", context: { cluster: "test", user } }],
      clusters: [
        { name: "test", cluster: { server: url, "certificate-authority-data": btoa(certificates.ca) } },
      ],
      users: [{ name: user, user: { token: `${user}-token` } }],
    });
  const request = (method: string, path: string, body?: unknown): Promise<Reply> =>
    sendOnce({
      tls: { ca: certificates.ca },
      method,
      url: url + path,
      headers: {
        authorization: "Bearer admin-token",
        "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });

  return { url, certificates, kubeconfig, request };
}
