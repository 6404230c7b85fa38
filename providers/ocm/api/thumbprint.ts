import type { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { isIP } from "node:net";
import { connect } from "node:tls";
import { proxyFor } from "../../shared/net/proxy.js";
import { secureContextFor } from "../../shared/net/tls.js";
import { openTunnel } from "../../shared/net/tunnel.js";
import type { RequestContext } from "./connection.js";

const timeout = 10_000;

/** What AWS IAM knows an OpenID issuer by: the SHA-1 of the topmost certificate that its server sends. */
export async function fetchThumbprint(
  { client, signal: outer }: RequestContext,
  issuer: string,
): Promise<string> {
  const url = new URL(issuer);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || 443);
  const signal = AbortSignal.any([outer, AbortSignal.timeout(timeout)]);
  const proxy = proxyFor(url);
  const socket = connect({
    host,
    port,
    socket: proxy && (await openTunnel(proxy, `${url.hostname}:${port}`, { signal })),
    servername: isIP(host) ? undefined : host,
    // The issuer is public, even where OCM is reached through a private authority.
    secureContext: secureContextFor({ ca: client.tls.ca, systemRoots: true }),
    rejectUnauthorized: !client.tls.insecure,
  });
  try {
    await once(socket, "secureConnect", { signal });
    // Unlike getPeerCertificate, this adds no root from the local store, which would change the answer.
    const chain = chainOf(socket.getPeerX509Certificate());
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
