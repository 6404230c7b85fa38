import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { isIP, type Socket } from "node:net";
import { checkServerIdentity, connect, type PeerCertificate, type SecureContext } from "node:tls";
import { CallCredentials, ChannelCredentials, type experimental } from "@grpc/grpc-js";
import { secureContextFor, type TlsSettings } from "terrasmith/http";

export interface ServerTrust {
  /** A name or an IP address, without brackets. */
  readonly host: string;
  readonly tls: TlsSettings;
  /** A further check of a certificate that has passed the usual ones. An error refuses the server. */
  readonly checkServer?: ((certificate: X509Certificate) => Error | undefined) | undefined;
}

/**
 * The library's own credentials send an IP address as the TLS server name, which Node 25 refuses,
 * and keep an unverified server's certificate to themselves. No option changes either, so this
 * overrides methods that the library calls experimental. It is bundled, so only our own upgrade can move them.
 */
export class TlsCredentials extends ChannelCredentials {
  /** From the latest handshake. */
  server: X509Certificate | undefined;
  readonly #context: SecureContext;
  readonly #name: string;

  constructor(
    private readonly trust: ServerTrust,
    /** Given when the channel dials a proxy, to get from there to the server. */
    private readonly tunnel?: (toProxy: Socket) => Promise<Socket>,
  ) {
    super();
    this.#context = secureContextFor(trust.tls);
    this.#name = trust.tls.serverName ?? trust.host;
  }

  override _isSecure(): boolean {
    return true;
  }

  override _equals(other: ChannelCredentials): boolean {
    return other === this;
  }

  override _createSecureConnector(): experimental.SecureConnector {
    return {
      connect: (socket) => this.#handshake(socket),
      waitForReady: () => Promise.resolve(),
      getCallCredentials: () => CallCredentials.createEmpty(),
      destroy: () => {},
    };
  }

  async #handshake(dialled: Socket): Promise<experimental.SecureConnectResult> {
    const socket = connect({
      socket: this.tunnel ? await this.tunnel(dialled) : dialled,
      secureContext: this.#context,
      ALPNProtocols: ["h2"],
      servername: isIP(this.#name) ? undefined : this.#name,
      rejectUnauthorized: !this.trust.tls.insecure,
      checkServerIdentity: (_name, shown) =>
        checkName(this.#name, shown) ?? this.trust.checkServer?.(new X509Certificate(shown.raw)),
    });
    // A server that refuses the client's certificate may say so before HTTP/2 listens for errors.
    socket.on("error", () => {});
    await once(socket, "secureConnect");
    this.server = new X509Certificate(socket.getPeerCertificate().raw);
    return { socket, secure: true };
  }
}

function checkName(expected: string, certificate: PeerCertificate): Error | undefined {
  if (!isIP(expected)) return checkServerIdentity(expected, certificate);
  if (new X509Certificate(certificate.raw).checkIP(expected)) return undefined;
  return new Error(
    `The server's certificate is for ${certificate.subjectaltname ?? "no name"}, not ${expected}`,
  );
}
