import { type ClientOptions, HttpError, type JsonClient, jsonClient } from "terrasmith/http";
import { explainStatus, listPaging } from "../../shared/kubernetes/api.js";
import { NotYet } from "./failures.js";
import type { Kubeconfig } from "./kubeconfig.js";

/** A client of the cluster's API server, as the kubeconfig's user. Close it when done. */
export function kubernetesClient(
  { server, ca, cert, key }: Kubeconfig,
  options: Partial<ClientOptions> = {},
): JsonClient {
  return jsonClient({
    url: server,
    tls: { ca, cert, key },
    explain: explainStatus,
    paging: listPaging,
    ...options,
  });
}

/** Throws `NotYet` unless the cluster's endpoint says that it is ready. */
export async function checkKubernetesApi(kubeconfig: Kubeconfig, signal: AbortSignal): Promise<void> {
  const client = kubernetesClient(kubeconfig, { timeout: 10_000, retry: { attempts: 1 } });
  try {
    await client.request("GET", "/readyz", { signal });
  } catch (error) {
    throw error instanceof HttpError ? new NotYet(error.message) : error;
  } finally {
    client.close();
  }
}
