import { isIPv6 } from "../../shared/net/ipv6.js";

export interface Endpoint {
  /** An IPv6 address has no brackets. */
  readonly host: string;
  readonly port: number;
}

export const endpointForms = "host, host:port, [IPv6]:port or https://host:port";

/** `undefined` unless the text has one of `endpointForms`. */
export function parseEndpoint(text: string): Endpoint | undefined {
  const authority = text
    .trim()
    .replace(/^https:\/\//i, "")
    .replace(/\/$/, "");
  if (/[\s/\\?#@%]/.test(authority)) return undefined;
  const url = URL.parse(`https://${isIPv6(authority) ? `[${authority}]` : authority}`);
  if (!url || url.port === "0" || !/^[\w.-]+$|^\[.+\]$/.test(url.hostname)) return undefined;
  return { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port || 443) };
}
