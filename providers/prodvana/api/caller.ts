import { retry } from "terrasmith";
import { GrpcClient } from "../../shared/grpc/client.js";
import { type GrpcCode, GrpcError, type GrpcMethod } from "../../shared/net/transport.js";
import type { Endpoint } from "./endpoint.js";

export interface Connection extends Endpoint {
  readonly token: string | undefined;
  readonly ca: string | undefined;
  /** Told of each secret that the service sends or is sent. */
  readonly onSecret: (secret: string) => void;
}

export type Call = <Request, Response>(
  method: GrpcMethod<Request, Response>,
  request: NoInfer<Request>,
  signal: AbortSignal,
) => Promise<Response>;

const advice: Partial<Record<GrpcCode, string>> = {
  UNAUTHENTICATED: "Prodvana did not accept the API token. Check api_token or PVN_API_TOKEN.",
  PERMISSION_DENIED: "The API token may not do this. Use one with the right to manage this kind of object.",
  UNIMPLEMENTED: "The server does not answer as Prodvana does. Check org_slug, base_domain and endpoint.",
};

/** Every call sets an object's state by name, or reads it, so each is safe to repeat. */
export function callerFor({ host, port, ca, token }: Connection): Call {
  const grpc = new GrpcClient({ host, port, tls: { ca } });
  const metadata: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  return async (method, request, signal) => {
    try {
      return await retry(() => grpc.unary(method, request, { signal, metadata }), {
        signal,
        attempts: 4,
        delay: 500,
        when: (error) => error instanceof GrpcError && error.code === "UNAVAILABLE",
      });
    } catch (cause) {
      const message = cause instanceof GrpcError && advice[cause.code];
      throw message ? new Error(message, { cause }) : cause;
    }
  };
}

/** For `catch`: gives `undefined` only when the service itself says that there is no such object. */
export function unlessNotFound(error: unknown): undefined {
  if (error instanceof GrpcError && error.code === "NOT_FOUND") return undefined;
  throw error;
}
