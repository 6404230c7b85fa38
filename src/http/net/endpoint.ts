// The parts of a URL that a connection needs.
import { unescape as percentDecoded } from "node:querystring";

/** Whether the scheme calls for TLS. */
export function isSecure({ protocol }: URL): boolean {
  return protocol === "https:" || protocol === "wss:";
}

/** The name or address, without the brackets of IPv6. */
export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, "");
}

/** The URL's port, or its scheme's. */
export function portOf(url: URL): number {
  return Number(url.port || (isSecure(url) ? 443 : 80));
}

/** The user and password in a URL, decoded, if it has either. */
export function loginOf({ username, password }: URL): [user: string, password: string] | undefined {
  return username || password ? [percentDecoded(username), percentDecoded(password)] : undefined;
}

/** The value of a header for basic authentication. */
export function basicHeader(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}
