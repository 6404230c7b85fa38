import { describeReply, HttpClient } from "../../shared/http/client.js";
import { TransportError } from "../../shared/net/transport.js";
import { NotYet } from "./failures.js";
import type { Kubeconfig } from "./kubeconfig.js";

/** Throws `NotYet` unless the cluster's endpoint says that it is ready. */
export async function checkKubernetesApi(
  { server, ca, cert, key }: Kubeconfig,
  signal: AbortSignal,
): Promise<void> {
  const http = new HttpClient({ tls: { ca, cert, key }, timeout: 10_000 });
  const url = `${server.replace(/\/$/, "")}/readyz`;
  try {
    const reply = await http.request({ url, signal });
    if (reply.status !== 200) throw new NotYet(`GET ${url} answered ${describeReply(reply)}.`);
  } catch (error) {
    throw error instanceof TransportError ? new NotYet(error.message) : error;
  } finally {
    await http.close();
  }
}
