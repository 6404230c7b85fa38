import type { OutgoingHttpHeaders } from "node:http";
import type { Socket } from "node:net";
import { type Decide, noFault } from "./fault.js";

export interface Reply {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;
  readonly body: Buffer;
}

/** An HTTP request, and what the service answered, whether or not the client got that. */
export interface Exchange {
  /** The method and path. The query is left out, since it may hold a key and the name is shown. */
  readonly request: string;
  readonly reply: Reply;
}

/** What the servers of one relay share: how requests go wrong, and what has passed through. */
export class Traffic {
  decide: Decide = () => noFault;
  /** The requests that reached the service. */
  exchanges: Exchange[] = [];
  /** Earlier exchanges, each of which answers one request of its name in the service's place. */
  playback: Exchange[] = [];
  /** The connections on which a client still waits for a reply that will not come. */
  readonly silenced: Set<Socket> = new Set();
  /** Sends each request that a delay has held back. */
  readonly delayed: (() => Promise<unknown>)[] = [];

  /** Lets the delayed requests reach the service, in their order. */
  async deliverDelayed(): Promise<void> {
    for (const deliver of this.delayed.splice(0)) await deliver();
  }

  /** Keeps a client waiting for as long as it will. */
  silence(socket: Socket): void {
    if (socket.destroyed) return;
    this.silenced.add(socket);
    socket.once("close", () => this.silenced.delete(socket));
  }

  /** Takes the reply that is to be played back for a request, if there is one. */
  played(request: string): Reply | undefined {
    const at = this.playback.findIndex((exchange) => exchange.request === request);
    return at < 0 ? undefined : this.playback.splice(at, 1)[0]?.reply;
  }
}
