import { isIPv4, SocketAddress } from "node:net";
import { isIPv6, joinHostPort } from "../../shared/net/ipv6.js";

export const DEFAULT_PORT = 50000;

export interface Endpoint {
  /** Without brackets. */
  readonly host: string;
  readonly port?: number | undefined;
}

/** Reads a host name or an address, with or without a port. An IPv6 address needs brackets only before a port. */
export function parseEndpoint(text: string): Endpoint | undefined {
  const trimmed = text.trim().toLowerCase();
  if (isPlainIPv6(trimmed)) return { host: trimmed };
  const [, bracketed, plain = "", digits] = /^(?:\[(.*)\]|([^:]*))(?::(\d{1,5}))?$/.exec(trimmed) ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  if (port !== undefined && (port < 1 || port > 65535)) return undefined;
  if (bracketed !== undefined) return isPlainIPv6(bracketed) ? { host: bracketed, port } : undefined;
  return isIPv4(plain) || isHostName(plain) ? { host: plain, port } : undefined;
}

/** The form `host:port`. */
export function formatEndpoint({ host, port = DEFAULT_PORT }: Endpoint): string {
  return joinHostPort({ host, port });
}

/** One spelling for all those of a host and port. Text that is no endpoint stays as it is. */
export function canonicalEndpoint(text: string): string {
  const endpoint = parseEndpoint(text);
  if (!endpoint) return text;
  const { host, port } = endpoint;
  const shortest = isIPv6(host) ? new SocketAddress({ address: host, family: "ipv6" }).address : host;
  return formatEndpoint({ host: shortest.replace(/\.$/, ""), port });
}

const isPlainIPv6 = (text: string): boolean => isIPv6(text) && !text.includes("%");

function isHostName(text: string): boolean {
  const labels = text.replace(/\.$/, "").split(".");
  // A name that ends in a number is a mistyped IPv4 address.
  const numeric = /^(\d+|0x[\da-f]*)$/.test(labels.at(-1) ?? "");
  return text.length <= 253 && !numeric && labels.every((label) => /^\w(?:[\w-]{0,61}\w)?$/.test(label));
}
