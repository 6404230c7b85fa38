import { isIPv6 as matchesIPv6 } from "node:net";

/** Node's own test takes 5 ms at its first use, so it is spared any text without two colons. */
export function isIPv6(text: string): boolean {
  return text.indexOf(":") !== text.lastIndexOf(":") && matchesIPv6(text);
}

/** The form `host:port`, with an IPv6 address in brackets. */
export function joinHostPort({ host, port }: { readonly host: string; readonly port: number }): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}
