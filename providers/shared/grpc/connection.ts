import type { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { type ClientHttp2Session, connect } from "node:http2";
import { TLSSocket } from "node:tls";
import { openSocket, secureContextFor, type TlsSettings } from "terrasmith/http";
import { joinHostPort } from "../net/ipv6.js";

/** A server, and what makes it the right one. */
export interface Server {
  /** A name or an IP address, without brackets. */
  readonly host: string;
  readonly port: number;
  readonly tls: TlsSettings;
  /** A further check of the server's certificate. An error refuses the server. */
  readonly checkServer?: ((certificate: X509Certificate) => Error | undefined) | undefined;
}

// The default window of 64 KiB would make a snapshot wait for a round trip at every step.
const windowBytes = 4 * 2 ** 20;

/** One HTTP/2 connection, which calls share. An idle one does not keep the process alive. */
export class Connection {
  /** Resolves once the server has spoken HTTP/2. Until then nothing is sent. */
  readonly ready: Promise<ClientHttp2Session>;
  /** From the handshake, if there was one. */
  certificate: X509Certificate | undefined;
  #session: ClientHttp2Session | undefined;
  #calls = 0;
  #isRetired = false;
  readonly #dialling = new AbortController();

  constructor(server: Server) {
    // Settings that cannot be used are the caller's fault, and no failure of the connection.
    secureContextFor(server.tls);
    this.ready = this.#open(server);
  }

  /** Whether a new call may use it. */
  get isUsable(): boolean {
    return !this.#isRetired && !this.#session?.closed && !this.#session?.destroyed;
  }

  /** Counts a call, and returns what ends it. */
  use(): () => void {
    this.#calls++;
    this.#session?.ref();
    return () => {
      if (--this.#calls > 0) return;
      this.#session?.unref();
      if (this.#isRetired || !this.#session) this.retire();
    };
  }

  /** Takes no more calls, and closes after the last. */
  retire(): void {
    this.#isRetired = true;
    if (this.#calls > 0) return;
    this.#dialling.abort();
    // Not at once: Node 20 can corrupt its heap when a session is destroyed while it reads.
    setImmediate(() => this.#session?.destroy());
  }

  async #open(server: Server): Promise<ClientHttp2Session> {
    const { signal } = this.#dialling;
    const url = new URL(`https://${joinHostPort(server)}`);
    const socket = await openSocket(url, { tls: server.tls, alpn: "h2", signal });
    try {
      if (socket instanceof TLSSocket) this.certificate = socket.getPeerX509Certificate();
      const refusal = this.certificate && server.checkServer?.(this.certificate);
      if (refusal) throw refusal;
      const session = connect(url, {
        createConnection: () => socket,
        settings: { enablePush: false, initialWindowSize: windowBytes },
        maxSessionMemory: 4096,
      });
      // Each call learns of a failure from its own stream.
      session.on("error", () => {});
      // After a TLS alert, Node waits for ever to end the socket politely.
      socket.on("error", () => setImmediate(() => socket.destroy()));
      // With TLS 1.3, a server refuses the client's certificate only after the handshake has ended here.
      const closed = once(socket, "close").then(() => {
        throw new Error("the server closed the connection");
      });
      await Promise.race([once(session, "remoteSettings", { signal }), closed]);
      session.setLocalWindowSize(windowBytes);
      this.#session = session;
      return session;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }
}
