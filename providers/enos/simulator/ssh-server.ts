import { generateKeyPairSync } from "node:crypto";
import { createServer } from "node:net";
import ssh2, { type AuthContext, type ParsedKey, type ServerChannel } from "ssh2";
import { type Listener, listen } from "../../shared/simulator/listen.js";
import { exitCode, type Machine } from "./machine.js";

export interface SshServer extends Listener {
  readonly user: string;
  /** The only key that it admits. */
  readonly privateKey: string;
  readonly hostKey: string;
}

const user = "demo";

/** An SSH server on loopback that offers exec channels and nothing else. */
export async function serveSsh(machine: Machine): Promise<SshServer> {
  const [host, client] = [generateKey(), generateKey()];
  const ssh = new ssh2.Server({ hostKeys: [host.pem] }, (connection) => {
    connection.on("error", () => {});
    connection.on("authentication", (login) =>
      admits(client.key, login) ? login.accept() : login.reject(["publickey"]),
    );
    connection.on("session", (accept) => {
      accept().once("exec", (start, _refuse, { command }) => run(machine, command, start()));
    });
  });
  const listener = await listen(createServer({ noDelay: true }, (socket) => ssh.injectSocket(socket)));
  const hostKey = `${host.key.type} ${host.key.getPublicSSH().toString("base64")}`;
  return { ...listener, user, privateKey: client.pem, hostKey };
}

function generateKey(): { pem: string; key: ParsedKey } {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const pem = privateKey.export({ type: "sec1", format: "pem" }).toString();
  const key = ssh2.utils.parseKey(pem);
  if (key instanceof Error) throw key;
  return { pem, key };
}

function admits(key: ParsedKey, login: AuthContext): boolean {
  if (login.method !== "publickey" || login.username !== user) return false;
  if (!login.key.data.equals(key.getPublicSSH())) return false;
  // Without a signature the client only asks whether the key would do, and accepting does not log it in.
  if (!login.signature) return true;
  return login.blob !== undefined && key.verify(login.blob, login.signature, login.hashAlgo) === true;
}

async function run(machine: Machine, command: string, channel: ServerChannel): Promise<void> {
  const child = machine.start(["/bin/sh", "-c", command]);
  channel.on("error", () => {});
  channel.pipe(child.stdin);
  channel.once("close", () => {
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  });
  child.stdout.pipe(channel, { end: false });
  child.stderr.pipe(channel.stderr, { end: false });
  const code = await exitCode(child);
  channel.unpipe().resume();
  channel.stderr.write("", () => {
    channel.exit(code);
    channel.end();
  });
}
