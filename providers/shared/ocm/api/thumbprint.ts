import type { X509Certificate } from "node:crypto";
import { TLSSocket } from "node:tls";
import { openSocket } from "terrasmith/http";
import { within } from "../../net/signals.js";
import type { RequestContext } from "./connection.js";

const timeout = 10_000;

/** What AWS IAM knows an OpenID issuer by: the SHA-1 of the topmost certificate that its server sends. */
export async function fetchThumbprint(
  { client, signal }: RequestContext & { readonly signal: AbortSignal },
  issuer: string,
): Promise<string> {
  // The issuer is public, even where OCM is reached through a private authority.
  const tls = { ca: client.tls.ca, systemRoots: true, insecure: client.tls.insecure };
  const socket = await within(timeout, signal, (signal) => openSocket(new URL(issuer), { tls, signal }));
  try {
    // Unlike getPeerCertificate, this adds no root from the local store, which would change the answer.
    const chain = chainOf(socket instanceof TLSSocket ? socket.getPeerX509Certificate() : undefined);
    const top = chain.find(({ ca, issuer, subject }) => ca && issuer === subject) ?? chain.at(-1);
    if (!top) throw new Error("The server sent no certificate.");
    return top.fingerprint.replaceAll(":", "").toLowerCase();
  } finally {
    socket.destroy();
  }
}

function chainOf(certificate: X509Certificate | undefined): X509Certificate[] {
  return certificate ? [certificate, ...chainOf(certificate.issuerCertificate)] : [];
}
