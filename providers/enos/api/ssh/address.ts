export interface Address {
  readonly host: string;
  readonly port?: number;
}

export const addressForms =
  "a name or an IP address with an optional port, such as 10.0.0.5, db:2222, ::1 or [::1]:2222";

/** Returns undefined for anything but `addressForms`. */
export function parseAddress(input: string): Address | undefined {
  const text = input.trim();
  if (isIpv6(text)) return { host: text };
  const [, bracketed, name, digits] = /^(?:\[([^\]]+)\]|([\p{L}\p{N}_.-]+))(?::(\d+))?$/u.exec(text) ?? [];
  const host = bracketed !== undefined && isIpv6(bracketed) ? bracketed : name;
  if (host === undefined) return undefined;
  if (digits === undefined) return { host };
  const port = Number(digits);
  return port >= 1 && port <= 65535 ? { host, port } : undefined;
}

function isIpv6(text: string): boolean {
  const [, address] = /^([\da-f:.]+)(?:%[\w.-]+)?$/i.exec(text) ?? [];
  return address !== undefined && URL.canParse(`http://[${address}]`);
}
