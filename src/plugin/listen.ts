import { once } from "node:events";
import { mkdtempSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { createSecureServer, createServer, type Http2Server } from "node:http2";
import type { AddressInfo, Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TLSSocket } from "node:tls";
import { createServerIdentity, derFromPem } from "./certificate.js";

// The default window of 64 KiB would make a large value wait for thousands of round trips.
export const windowBytes: number = 16 * 1024 * 1024;
const options = { settings: { initialWindowSize: windowBytes }, maxSessionMemory: 4096 };

export interface PluginServer {
  readonly server: Http2Server;
  /** The certificate as the handshake line carries it. Empty without TLS. */
  readonly certificate: string;
}

/** A server that only the holder of the client certificate can reach. Without one it speaks in clear. */
export function createPluginServer(clientCertificate: string | undefined): PluginServer {
  if (!clientCertificate) return { server: createServer(options), certificate: "" };
  const { der, cert, key } = createServerIdentity();
  const trusted = derFromPem(clientCertificate);
  // Naming no authority spares loading Node's root store. TLS still proves that the client holds the key
  // of the certificate it shows, and that certificate is compared here before HTTP/2 sees the connection.
  const server = createSecureServer({
    ...options,
    cert,
    key,
    ca: [],
    requestCert: true,
    rejectUnauthorized: false,
  });
  const handlers = server.listeners("secureConnection");
  server.removeAllListeners("secureConnection");
  server.on("secureConnection", (socket: TLSSocket) => {
    if (!socket.getPeerX509Certificate()?.raw.equals(trusted)) socket.destroy();
    else for (const handler of handlers) handler.call(server, socket);
  });
  return { server: server as unknown as Http2Server, certificate: der.toString("base64").replace(/=+$/, "") };
}

export interface Address {
  readonly network: "unix" | "tcp";
  readonly address: string;
}

/** macOS allows 104 bytes. */
const longestSocketFolder = 70;

/** On a socket in a folder that only this user can enter, or where that cannot be, on loopback. */
export async function listen(server: Server): Promise<Address> {
  const parent = process.env.PLUGIN_UNIX_SOCKET_DIR || tmpdir();
  if (process.platform !== "win32" && Buffer.byteLength(parent) <= longestSocketFolder) {
    try {
      return await listenInFolder(server, parent);
    } catch {
      // The folder is missing or read-only, or its file system takes no sockets. Loopback serves as well.
    }
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { network: "tcp", address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function listenInFolder(server: Server, parent: string): Promise<Address> {
  const folder = mkdtempSync(join(parent, "terrasmith-"));
  const address = join(folder, "socket");
  process.on("exit", () => removeSocket(folder));
  listenOnPath(server, address);
  await once(server, "listening");
  return { network: "unix", address };
}

/** Not by `rmSync`, which on Node 20 first loads a module while Terraform waits. */
function removeSocket(folder: string): void {
  try {
    for (const name of readdirSync(folder)) unlinkSync(join(folder, name));
    rmdirSync(folder);
  } catch {
    // Somebody has cleaned the temporary folder already.
  }
}

/** `listen` loads node:cluster, a twentieth of the start, only to call this alias, which Node keeps for old code. */
function listenOnPath(
  server: Server & { _listen2?(path: string, port: -1, family: -1): void },
  path: string,
): void {
  if (server._listen2) server._listen2(path, -1, -1);
  else server.listen(path);
}
