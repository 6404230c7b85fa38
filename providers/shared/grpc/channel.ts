import { isIPv6, type Socket } from "node:net";
import { Client } from "@grpc/grpc-js";
import { openSocket, proxyFor } from "terrasmith/http";
import { type ClientLimits, defaultMaxReplyBytes } from "../net/transport.js";
import { type ServerTrust, TlsCredentials } from "./credentials.js";

export interface GrpcOptions extends ServerTrust, ClientLimits {
  readonly port: number;
}

export interface Channel {
  readonly credentials: TlsCredentials;
  readonly channel: Client;
}

export function addressOf({ host, port }: GrpcOptions): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

export function openChannel(options: GrpcOptions): Channel {
  const address = addressOf(options);
  const proxy = proxyFor(new URL(`https://${address}`));
  // The handshake with the server is the credentials' own, and the channel outlives the handler that opens it.
  const tunnel = (socket: Socket): Promise<Socket> =>
    openSocket(new URL(`http://${address}`), {
      proxy: proxy?.href,
      socket,
      signal: new AbortController().signal,
    });
  const credentials = new TlsCredentials(options, proxy && tunnel);
  const dialled = proxy
    ? `${proxy.hostname}:${proxy.port || (proxy.protocol === "https:" ? 443 : 80)}`
    : address;

  const channel = new Client(`dns:${dialled}`, credentials, {
    "grpc.default_authority": address,
    "grpc.max_receive_message_length": options.maxReplyBytes ?? defaultMaxReplyBytes,
    // The shared pool would hand a new channel the backoff of one that failed.
    "grpc.use_local_subchannel_pool": 1,
    "grpc.service_config_disable_resolution": 1,
    "grpc.enable_channelz": 0,
    // The library's own tunnel takes no https:// proxy, and drops the reason for a refusal.
    "grpc.enable_http_proxy": 0,
  });
  return { credentials, channel };
}
