import type { Faults } from "../../shared/simulator/faults.js";
import { serveHttp } from "../../shared/simulator/http-server.js";
import type { Listener } from "../../shared/simulator/listen.js";
import { listObjects } from "./kubernetes-objects.js";
import type { Machine } from "./machine.js";
import { certify, type Pair } from "./pki.js";

/** As much of a cluster's Kubernetes API as says whether it is ready and healthy. */
export async function serveKubernetesApi(
  authority: Pair,
  faults: Faults,
  isReady: () => boolean,
  machines: () => readonly Machine[],
): Promise<Listener> {
  const server = await certify({ subject: "CN=kube-apiserver", issuer: authority, names: ["127.0.0.1"] });
  return serveHttp({
    tls: { ...server, clientCa: authority.cert },
    faults,
    handle({ path, query }) {
      if (path !== "/readyz") return listObjects(path, query, machines());
      return isReady() ? { body: "ok" } : { status: 500, body: "readyz check failed" };
    },
  });
}
