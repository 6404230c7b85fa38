// The services that tell a machine which address its packets come from.

/** Answers a GET with the address. */
export interface WebService {
  readonly name: string;
  readonly url: string;
}

/** Answers a query for one name with the address. */
export interface DnsService {
  readonly name: string;
  readonly server: string;
  readonly port: number;
  readonly question: {
    readonly name: string;
    readonly type: "A" | "AAAA" | "TXT";
    readonly class: "IN" | "CH";
  };
}

export type Service = WebService | DnsService;

/** Those that the origin asks. */
export const defaultServices: readonly string[] = [
  "dns://resolver1.opendns.com/myip.opendns.com?type=A",
  "dns://resolver1.opendns.com/myip.opendns.com?type=AAAA",
  "dns://ns1.google.com/o-o.myaddr.l.google.com?type=TXT",
  "dns://one.one.one.one/whoami.cloudflare?type=TXT;class=CH",
  "https://checkip.amazonaws.com",
];

export const serviceForms =
  "an http:// or https:// URL, or dns://SERVER/NAME?type=TYPE with a type of A, AAAA or TXT";

/** Reads a web address, or a DNS query in the form of RFC 4501. Its `name` is for messages, and has no password. */
export function parseService(text: string): Service | undefined {
  const url = URL.parse(text.trim());
  if (!url?.hostname) return undefined;
  const name = `${url.protocol}//${url.host}${url.pathname}`;
  if (url.protocol === "http:" || url.protocol === "https:") return { name, url: url.href };

  const query = new URLSearchParams(url.search.toUpperCase().replaceAll(";", "&"));
  const type = (["A", "AAAA", "TXT"] as const).find((one) => one === (query.get("TYPE") ?? "A"));
  const group = (["IN", "CH"] as const).find((one) => one === (query.get("CLASS") ?? "IN"));
  const asked = /^\/((?:[\w-]{1,63}\.)*[\w-]{1,63})\.?$/.exec(url.pathname)?.[1];
  if (url.protocol !== "dns:" || !type || !group || !asked) return undefined;
  return {
    name: name + url.search,
    server: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || 53),
    question: { name: asked, type, class: group },
  };
}
