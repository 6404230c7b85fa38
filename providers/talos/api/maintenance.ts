import type { X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import { GrpcClient } from "../../shared/grpc/client.js";
import { GrpcError } from "../../shared/net/transport.js";
import { DEFAULT_PORT, type Endpoint, formatEndpoint } from "./endpoint.js";
import { InMaintenance } from "./failures.js";
import { gather, methods } from "./methods.js";
import { readStatus } from "./status.js";

const PROBE_TIMEOUT = 15_000;
const COMMON_NAME = "CN=maintenance-service.talos.dev";

/** A node in maintenance mode makes up its own certificate authority, and asks for no client certificate. */
export function unverifiedClient({ host, port = DEFAULT_PORT }: Endpoint, timeout: number): GrpcClient {
  return new GrpcClient({ host, port, timeout, tls: { insecure: true } });
}

export function isUntrustedServer(error: unknown): error is GrpcError {
  const wording =
    /self.signed certificate|unable to (verify|get)|certificate (signature failure|is not yet valid|has expired)/;
  return error instanceof GrpcError && !error.sent && wording.test(error.details);
}

/** Asks an endpoint, with no credentials and nothing secret, whether it is in maintenance mode. */
export async function detectMaintenance(
  unverified: GrpcClient,
  { endpoint, node }: { endpoint: Endpoint; node?: string | undefined },
  signal: AbortSignal,
): Promise<InMaintenance | undefined> {
  let certificate: X509Certificate | undefined;
  let saysSo = false;
  try {
    await unverified.unary(
      methods.version,
      {},
      {
        signal,
        onServer: (shown) => {
          certificate = shown;
        },
      },
    );
  } catch (error) {
    if (!(error instanceof GrpcError)) throw error;
    // Before Talos 1.5 the certificate has no name, and from 1.13 the call is answered.
    saysSo = error.code === "UNIMPLEMENTED" && error.details.includes("in maintenance mode");
  }
  if (!saysSo && !certificate?.subject?.split("\n").includes(COMMON_NAME)) return undefined;

  const address = formatEndpoint(endpoint);
  // Behind NAT the two differ, but the certificate lists the machine's own addresses.
  if (
    node === undefined ||
    node === endpoint.host ||
    (isIP(node) ? certificate?.checkIP(node) : certificate?.checkHost(node))
  ) {
    return new InMaintenance(
      `Node ${address} is still in maintenance mode. Apply its machine configuration first.`,
      true,
    );
  }
  return new InMaintenance(
    `Endpoint ${address} is still in maintenance mode, so it cannot forward to node ${node}. ` +
      "Apply its machine configuration first, or make the node its own endpoint.",
    false,
  );
}

/** Whether a node waits for its first configuration. One that is installing shows the same certificate, and does not. */
export async function isInMaintenance(
  target: { endpoint: Endpoint; node?: string | undefined },
  signal: AbortSignal,
): Promise<boolean> {
  const client = unverifiedClient(target.endpoint, PROBE_TIMEOUT);
  try {
    if (!(await detectMaintenance(client, target, signal))?.isTarget) return false;
    const { stage } = await readStatus({
      collect: (method, request) => gather(client.stream(method, request, { signal })),
    });
    return stage === "maintenance" || stage === "unknown";
  } finally {
    client.close();
  }
}
