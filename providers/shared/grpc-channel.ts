import { isIPv6 } from "node:net";
import querystring from "node:querystring";
import { type ChannelCredentials, type ChannelOptions, Client } from "@grpc/grpc-js";
import type { ServerTrust } from "./grpc-credentials.js";
import { proxyFor } from "./proxy.js";
import { type ClientLimits, defaultMaxReplyBytes } from "./transport.js";

export interface GrpcOptions extends ServerTrust, ClientLimits {
  readonly port: number;
}

export function addressOf({ host, port }: GrpcOptions): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

export function openChannel(options: GrpcOptions, credentials: ChannelCredentials): Client {
  const address = addressOf(options);
  const proxy = proxyFor(new URL(`https://${address}`));

  return new Client(`dns:${proxy ? `${proxy.hostname}:${proxy.port || 80}` : address}`, credentials, {
    "grpc.default_authority": address,
    "grpc.max_receive_message_length": options.maxReplyBytes ?? defaultMaxReplyBytes,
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
