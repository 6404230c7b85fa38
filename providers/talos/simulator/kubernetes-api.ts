import type { Faults } from "../../shared/simulator/faults.js";
import { serveHttp } from "../../shared/simulator/http-server.js";
import type { Listener } from "../../shared/simulator/listen.js";
import { certify, type Pair } from "./pki.js";

/** As much of a cluster's Kubernetes API as says whether it is ready. */
export async function serveKubernetesApi(
  authority: Pair,
  faults: Faults,
  isReady: () => boolean,
): Promise<Listener> {
  const server = await certify({ subject: "CN=kube-apiserver", issuer: authority, names: ["127.0.0.1"] });
  return serveHttp({
    tls: { ...server, clientCa: authority.cert },
    faults,
    handle({ path }) {
      if (path !== "/readyz") return { status: 404, body: "404 page not found" };
      return isReady() ? { body: "ok" } : { status: 500, body: "readyz check failed" };
    },
  });
}
