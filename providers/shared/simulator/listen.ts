import type { X509Certificate } from "node:crypto";
import { once } from "node:events";
import type { Server, Socket } from "node:net";
import { TLSSocket, type TlsOptions } from "node:tls";

export interface ServerTls {
  readonly cert: string;
  readonly key: string;
  /** When set, a client must show a certificate that this authority signed. */
  readonly clientCa?: string | undefined;
}

export interface Listener {
  readonly port: number;
  /** Cuts open connections too. */
  close(): Promise<void>;
}

export async function listen(server: Server, port = 0, host = "127.0.0.1"): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    // A client that goes away is an ordinary event here.
    socket.on("error", () => {});
  });
  await once(server.listen(port, host), "listening");
  const address = server.address();
  if (address === null || typeof address === "string") throw new Error("The server has no TCP port.");

  return {
    port: address.port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}

export function tlsOptions({ cert, key, clientCa }: ServerTls): TlsOptions {
  return { cert, key, ca: clientCa ?? [], requestCert: clientCa !== undefined };
}

export function peerOf(socket: Socket | undefined): X509Certificate | undefined {
  return socket instanceof TLSSocket ? socket.getPeerX509Certificate() : undefined;
}
