// The requests that our provider sent to its service, sent again with nothing but Node's own clients.
import { readFileSync } from "node:fs";
import type { OutgoingHttpHeaders } from "node:http";
import { type ClientHttp2Session, connect } from "node:http2";
import { Agent, request } from "node:https";
import { join } from "node:path";
import { createSecureContext, type SecureContext } from "node:tls";

export interface Request {
  readonly url: string;
  /** Of HTTP/1.1. */
  readonly method?: string;
  /** The number of its HTTP/2 connection. */
  readonly connection?: number;
  readonly headers: OutgoingHttpHeaders;
  /** As base64. */
  body: string;
  /** That of HTTP, or of gRPC. */
  status: string;
}

/** The requests of one call from Terraform. Those of a round were under way together. */
export type Rounds = Request[][];

/** Holds the options of the provider's one TLS context. */
export const tlsFile: string = join(process.env.REPLIES ?? "", "tls.json");

let context: SecureContext | undefined;
let agent: Agent | undefined;
const sessions = new Map<number, ClientHttp2Session>();

function secureContext(): SecureContext {
  context ??= createSecureContext(JSON.parse(readFileSync(tlsFile, "utf8")));
  return context;
}

/** Gives the reply's status. */
function send({ url, method, connection, headers, body }: Request): Promise<unknown> {
  return new Promise((resolve, reject) => {
    if (connection === undefined) {
      agent ??= new Agent({ keepAlive: true, secureContext: secureContext() });
      request(url, { method, headers, agent }, (reply) =>
        reply.on("end", () => resolve(reply.statusCode)).resume(),
      )
        .on("error", reject)
        .end(body, "base64");
      return;
    }
    const session = sessions.get(connection) ?? connect(url, { secureContext: secureContext() });
    sessions.set(connection, session);
    const ending = (found: OutgoingHttpHeaders): unknown =>
      found["grpc-status"] && resolve(found["grpc-status"]);
    session
      .request(headers)
      .on("response", ending)
      .on("trailers", ending)
      .on("error", reject)
      .resume()
      .end(body, "base64");
  });
}

/** Throws if the service answers otherwise than it did, since it would then have done other work. */
export async function sendAgain(rounds: Rounds): Promise<void> {
  for (const round of rounds) {
    const statuses = await Promise.all(round.map(send));
    const other = round.find(({ status }, at) => status !== String(statuses[at]));
    if (other) throw new Error(`${other.url} no longer answers with ${other.status}.`);
  }
}
