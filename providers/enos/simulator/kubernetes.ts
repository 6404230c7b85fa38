import { randomUUID } from "node:crypto";
import { loopbackCertificates } from "../../shared/simulator/certificates.js";
import type { Faults } from "../../shared/simulator/faults.js";
import { type HttpResponse, type HttpServer, serveHttp } from "../../shared/simulator/http-server.js";
import type { Machine } from "./machine.js";
import { execInPod } from "./pod-exec.js";
import { serveUpgrades, type UpgradeRequest } from "./upgrades.js";

export interface KubernetesServer extends HttpServer {
  readonly kubeconfig: string;
  readonly context: string;
  readonly pod: string;
}

const name = "demo";

/** As much of an API server as it takes to run commands in one pod, in the namespace `default`. */
export async function serveKubernetes(machine: Machine, faults?: Faults): Promise<KubernetesServer> {
  const token = randomUUID();
  const { ca, server: tls } = await loopbackCertificates();
  const refusal = ({ path, headers }: UpgradeRequest, subresource: string): HttpResponse | undefined => {
    if (headers.authorization !== `Bearer ${token}`) return failure(401, "Unauthorized");
    if (path === `/api/v1/namespaces/default/pods/${name}/${subresource}`) return undefined;
    return failure(404, `pods "${path.split("/")[6]}" not found`);
  };

  const server = await serveHttp({
    tls,
    faults,
    errorBody: (code, message) => failure(code, message).json,
    handle: (request) => refusal(request, "log") ?? { body: "The pod has started.\n" },
  });
  serveUpgrades(server, (request) => {
    const { query } = request;
    return (
      refusal(request, "exec") ??
      ((socket) => execInPod(machine, socket, query.getAll("command"), query.get("stdin") === "true"))
    );
  });
  const kubeconfig = JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name, cluster: { server: server.url, "certificate-authority-data": btoa(ca) } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
  return { ...server, kubeconfig, context: name, pod: name };
}

function failure(code: number, message: string): HttpResponse {
  return { status: code, json: { kind: "Status", apiVersion: "v1", status: "Failure", message, code } };
}
