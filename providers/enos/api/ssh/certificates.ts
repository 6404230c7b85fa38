// ssh2 cannot log in with a certificate, and offers only the plain key. This finds out whether a refused login
// was meant to use one, so that the error can say so.
import { once } from "node:events";
import { connect } from "node:net";
import type { ParsedKey } from "ssh2";
import { within } from "../../../shared/net/signals.js";

const certificateSuffix = "-cert-v01@openssh.com";
const requestIdentities = Buffer.of(0, 0, 0, 1, 11);
const agentTimeout = 2000;

/** The certificates in a text, such as a `-cert.pub` file. */
export function certificatesIn(text: string): Buffer[] {
  const found = text.matchAll(/-cert-v01@openssh\.com\s+(AAAA[\w+/=]+)/g);
  return [...found].map(([, base64 = ""]) => Buffer.from(base64, "base64"));
}

/**
 * Whether the login's own key has a certificate or, without a key, each of the agent's has one. A certificate for
 * some other key proves nothing: a new host may yet install the one that was refused.
 */
export async function reliesOnCertificate(login: {
  readonly key?: ParsedKey;
  readonly certificates?: readonly Buffer[];
  readonly agent?: string;
}): Promise<boolean> {
  const held = login.agent ? await agentIdentities(login.agent).catch(() => []) : [];
  const isCertificate = (identity: Buffer): boolean => identity.includes(certificateSuffix);
  const certificates = [...(login.certificates ?? []), ...held.filter(isCertificate)];
  const keys = login.key ? [login.key.getPublicSSH()] : held.filter((identity) => !isCertificate(identity));
  // A certificate holds all of its key but the name of the type.
  const isCertified = (key: Buffer): boolean =>
    certificates.some((certificate) => certificate.includes(key.subarray(4 + key.readUInt32BE())));
  return certificates.length > 0 && keys.every(isCertified);
}

/** The keys and certificates in ssh-agent. ssh2's own client leaves certificates out. */
function agentIdentities(path: string): Promise<Buffer[]> {
  return within(agentTimeout, undefined, async (signal) => {
    const socket = connect({ path, signal });
    await once(socket, "connect");
    socket.write(requestIdentities);
    let reply = Buffer.alloc(0);
    for await (const chunk of socket) {
      reply = Buffer.concat([reply, chunk]);
      if (reply.length >= 4 && reply.length >= 4 + reply.readUInt32BE()) break;
    }
    // After a length, a type and a count come strings: each identity, then its comment.
    const strings: Buffer[] = [];
    for (let at = 9; at < reply.length; at += 4 + reply.readUInt32BE(at)) {
      strings.push(reply.subarray(at + 4, at + 4 + reply.readUInt32BE(at)));
    }
    return strings.filter((_string, index) => index % 2 === 0);
  });
}
