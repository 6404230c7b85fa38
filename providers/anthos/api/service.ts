import { type Logger, retry } from "terrasmith";
import { describeReply, type HttpClient, type HttpRequest } from "../../shared/http/client.js";
import { isRecord } from "../../shared/http/json.js";
import { TransportError } from "../../shared/net/transport.js";
import { ServiceError } from "./errors.js";

/** What differs between the two JSON services, the Hub and a Kubernetes API server. */
export interface Service {
  /** For messages: `The GKE Hub`. */
  readonly name: string;
  readonly url: string;
  /** What to do about a 401. */
  readonly loginHint: string;
  connect(signal: AbortSignal): Promise<{ http: HttpClient; headers: HttpRequest["headers"] }>;
  forgetCredentials(): void;
  /** The service's own account of a failure, if the body is one. */
  explain(body: unknown): { reason: string; message: string } | undefined;
}

export interface Call {
  /** Completes "could not": `read Secret gke-connect/creds-gcp`. */
  readonly action: string;
  readonly method?: string;
  readonly path: string;
  /** Empty values are left out. It can hold secrets, so it is never logged. */
  readonly query?: Record<string, string | undefined>;
  readonly body?: string;
  readonly contentType?: string;
  /** Tells the service's reply from a gateway's. */
  readonly expect?: (body: unknown) => boolean;
}

export interface CallContext {
  readonly signal: AbortSignal;
  readonly log: Logger;
}

const passingStatuses = [429, 500, 502, 503, 504];

/** Every call that the provider makes is safe to repeat, so passing trouble is retried. */
export function send(service: Service, call: Call, { signal, log }: CallContext): Promise<unknown> {
  const { action, method = "GET", path, body, contentType = "application/json", expect = isRecord } = call;
  const url = new URL(service.url + path);
  for (const [name, value] of Object.entries(call.query ?? {})) if (value) url.searchParams.set(name, value);

  async function attempt(): Promise<unknown> {
    const { http, headers: credentials } = await service.connect(signal);
    const headers = {
      ...credentials,
      accept: "application/json",
      ...(body && { "content-type": contentType }),
    };
    const reply = await http.request({ method, url, headers, body, signal });
    log.debug(`${method} ${service.url}${path}`, { status: reply.status });
    if (reply.status < 300 && expect(reply.json)) return reply.json;

    if (reply.status === 401) service.forgetCredentials();
    const own = reply.status >= 400 ? service.explain(reply.json) : undefined;
    const cause = own
      ? `${own.message.replace(/\.$/, "")} (${`${reply.status} ${own.reason}`.trim()})`
      : `The reply was ${describeReply(reply)}`;
    const message = `${service.name} could not ${action}.\n${cause}.${reply.status === 401 ? ` ${service.loginHint}` : ""}`;
    throw new ServiceError(message, reply.status, own?.reason, reply.retryAfter);
  }

  let logins = 0;
  const when = (error: unknown): boolean | number => {
    if (error instanceof TransportError) return error.reason !== "tls" && error.reason !== "too-large";
    if (!(error instanceof ServiceError)) return false;
    if (error.status === 401) return logins++ === 0;
    return passingStatuses.includes(error.status) && (error.retryAfter ?? true);
  };
  return retry(attempt, { signal, attempts: 5, delay: 250, maxDelay: 10_000, when });
}
