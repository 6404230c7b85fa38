import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import type { ConnectProxy } from "./connect-proxy.js";
import { listen } from "./listen.js";

const [noLogin, passwordLogin, noAcceptableLogin] = [0, 2, 255];
const [ipv4, hostName] = [1, 3];
const [succeeded, connectionRefused] = [0, 5];

/** A SOCKS5 proxy (RFC 1928 and 1929) that takes every host to mean 127.0.0.1. `credentials` is `user:password`. */
export async function serveSocksProxy({
  credentials,
}: {
  credentials?: string;
} = {}): Promise<Omit<ConnectProxy, "forwarded">> {
  const tunnels: string[] = [];

  async function serve(client: Socket): Promise<unknown> {
    const byte = async (): Promise<number> => (await take(client, 1)).readUInt8();
    const counted = async (): Promise<Buffer> => take(client, await byte());

    await byte();
    const login = credentials ? passwordLogin : noLogin;
    if (!(await counted()).includes(login)) return client.end(Buffer.from([5, noAcceptableLogin]));
    client.write(Buffer.from([5, login]));
    if (credentials) {
      await byte();
      if (`${await counted()}:${await counted()}` !== credentials) return client.end(Buffer.from([1, 1]));
      client.write(Buffer.from([1, 0]));
    }

    const kind = (await take(client, 4)).readUInt8(3);
    const host =
      kind === hostName
        ? `${await counted()}`
        : kind === ipv4
          ? (await take(client, 4)).join(".")
          : `[${(await take(client, 16)).toString("hex").replace(/.{4}\B/g, "$&:")}]`;
    const port = (await take(client, 2)).readUInt16BE();
    tunnels.push(`${host}:${port}`);

    const reply = (code: number): Buffer => Buffer.from([5, code, 0, ipv4, 0, 0, 0, 0, 0, 0]);
    const server = connect(port, "127.0.0.1", () => {
      client.write(reply(succeeded));
      client.pipe(server).pipe(client);
    });
    server.on("error", () =>
      server.bytesWritten > 0 ? client.destroy() : client.end(reply(connectionRefused)),
    );
    return client.on("close", () => server.destroy());
  }

  const listener = await listen(createServer((client) => serve(client).catch(() => client.destroy())));
  return { ...listener, url: `socks5://127.0.0.1:${listener.port}`, tunnels };
}

async function take(socket: Socket, count: number): Promise<Buffer> {
  if (count === 0) return Buffer.alloc(0);
  for (;;) {
    const bytes: Buffer | null = socket.read(count);
    if (bytes) return bytes;
    await once(socket, "readable");
  }
}
