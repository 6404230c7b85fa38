import { X509Certificate } from "node:crypto";
import { isIP, isIPv6 } from "node:net";
import querystring from "node:querystring";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { ChannelCredentials, type ChannelOptions, Client } from "@grpc/grpc-js";
import { proxyFor } from "./proxy.js";
import { secureContextFor } from "./tls.js";
import { type ClientLimits, defaultMaxReplyBytes, type TlsSettings } from "./transport.js";

export interface GrpcOptions extends ClientLimits {
  /** A name or an IP address, without brackets. */
  readonly host: string;
  readonly port: number;
  readonly tls: TlsSettings;
}

export function addressOf({ host, port }: GrpcOptions): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

export function openChannel(options: GrpcOptions): Client {
  const { host, tls, maxReplyBytes = defaultMaxReplyBytes } = options;
  const address = addressOf(options);
  const expected = tls.serverName ?? host;
  const credentials = ChannelCredentials.createFromSecureContext(secureContextFor(tls), {
    rejectUnauthorized: !tls.insecure,
    checkServerIdentity: (_name, certificate) => checkName(expected, certificate),
  });
  const proxy = proxyFor(new URL(`https://${address}`));

  return new Client(`dns:${proxy ? `${proxy.hostname}:${proxy.port || 80}` : address}`, credentials, {
    "grpc.default_authority": address,
    // Node 25 refuses an IP address as the TLS server name, so `checkName` checks the real one.
    "grpc.ssl_target_name_override": isIP(expected) ? "ip-address.invalid" : expected,
    "grpc.max_receive_message_length": maxReplyBytes,
    // The shared pool would hand a new channel the backoff of one that failed.
    "grpc.use_local_subchannel_pool": 1,
    "grpc.service_config_disable_resolution": 1,
    "grpc.enable_channelz": 0,
    "grpc.enable_http_proxy": 0,
    ...(proxy && tunnel(proxy, address)),
  });
}

function tunnel({ protocol, host, username, password }: URL, address: string): ChannelOptions {
  if (protocol !== "http:")
    throw new Error(`gRPC needs an http:// proxy, but HTTPS_PROXY is https://${host}.`);
  return {
    "grpc.http_connect_target": `dns:${address}`,
    ...(username && { "grpc.http_connect_creds": querystring.unescape(`${username}:${password}`) }),
  };
}

function checkName(expected: string, certificate: PeerCertificate): Error | undefined {
  if (!isIP(expected)) return checkServerIdentity(expected, certificate);
  if (new X509Certificate(certificate.raw).checkIP(expected)) return undefined;
  return new Error(
    `The server's certificate is for ${certificate.subjectaltname ?? "no name"}, not ${expected}`,
  );
}
