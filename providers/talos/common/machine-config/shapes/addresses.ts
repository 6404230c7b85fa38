import { isIPv4, isIPv6 } from "node:net";
import { resolveAll, spelling } from "../tree.js";
import { parsed } from "./scalars.js";
import { replaced, type ScalarShape, type Shape } from "./shape.js";

/** An IP address in its shortest spelling. */
function canonical(text: string): string | undefined {
  if (!isIPv6(text)) return isIPv4(text) ? text : undefined;
  const [host, zone] = text.split("%");
  const short = new URL(`http://[${host}]`).hostname.slice(1, -1);
  const mapped = /^::ffff:(\w+):(\w+)$/.exec(short)?.slice(1);
  const octets = mapped?.map((pair) => Number.parseInt(pair, 16)).flatMap((pair) => [pair >> 8, pair & 255]);
  return `${octets ? `::ffff:${octets.join(".")}` : short}${zone ? `%${zone}` : ""}`;
}

export const address: Shape = parsed("an IP address", (text) => text && canonical(text));

export const prefix: Shape = parsed('an IP address with a prefix length, such as "10.0.0.0/8"', (text) => {
  if (text === "") return text;
  const [, host = "", length] = /^([^%]*)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const short = canonical(host);
  return short && Number(length) <= (isIPv4(host) ? 32 : 128) ? `${short}/${length}` : undefined;
});

export const addressAndPort: Shape = parsed('an IP address with a port, such as "10.0.0.1:51820"', (text) => {
  if (text === "") return text;
  const [, ipv6, ipv4, port] = /^(?:\[(.*)\]|([^:]*)):(\d+)$/.exec(text) ?? [];
  const short = canonical(ipv6 ?? ipv4 ?? "");
  if (!short || Number(port) > 65_535 || isIPv4(short) !== (ipv6 === undefined)) return undefined;
  return `${ipv6 ? `[${short}]` : short}:${Number(port)}`;
});

export const hardwareAddress: Shape = replaced(
  parsed("pairs of hexadecimal digits", (text) => {
    const digits = text.replaceAll(":", "").toLowerCase();
    return /^([\da-f]{2})*$/.test(digits) ? digits.replace(/..(?!$)/g, "$&:") : undefined;
  }),
);

export const portRange: Shape = {
  kind: "scalar",
  expected: 'a port without quotes, or a range such as "8000-8080"',
  zero: 0,
  read(value) {
    const single = resolveAll(value);
    const range = typeof single === "number" ? `${single}-${single}` : (spelling(value) ?? "");
    const [low = Number.NaN, high = low] = /^(\d+)-(\d+)$/.exec(range)?.slice(1).map(Number) ?? [];
    if (!(Math.max(low, high) <= 65_535)) return undefined;
    return low === high ? low : `${low}-${high}`;
  },
};

/** The parts of a URL with their delimiters: scheme, slashes, user, host, path, query and fragment. */
const partsOf = (text: string): (string | undefined)[] =>
  /^([a-z][a-z\d+.-]*:)?(?:(\/\/)([^/?#]*@)?([^/?#]*))?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(text)?.slice(1) ??
  [];

/** A URL as Go reads and writes it. `URL` will not do: it adds a slash and drops a default port. */
export const url: ScalarShape = {
  ...parsed("a URL", (text) => {
    const [scheme = "", slashes = "", user = "", host = "", path = "", query = "", fragment = ""] =
      partsOf(text);
    const isOpaque = scheme !== "" && slashes === "" && !path.startsWith("/");
    const isMalformed =
      /\p{Cc}/u.test(text) ||
      /%(?![\da-f]{2})/i.test(user + (isOpaque ? "" : path) + fragment) ||
      !/^(\[.*\]|[^ [\\^`{|}]*?)(:\d*)?$/.test(host) ||
      /:\d*[^\d:\]][^:\]]*$/.test(host) ||
      (scheme + slashes === "" && /^[^/]*:/.test(path));
    if (isMalformed) return undefined;
    const escaped = (part: string): string =>
      part.toWellFormed().replace(/[^!-~]|["<>\\^`{|}]/gu, encodeURIComponent);
    const rest = `${isOpaque ? path : escaped(path)}${query}${fragment === "#" ? "" : escaped(fragment)}`;
    return `${scheme.toLowerCase()}${slashes}${user}${host}${rest}`;
  }),
  // Talos merges part by part, so a URL without a path or a query keeps the old one's.
  merge(old, patch) {
    const [before = [], after = []] = [old, patch].map((value) => partsOf(spelling(value) ?? ""));
    const haveHosts = before[1] && after[1];
    return haveHosts ? after.map((part, index) => part || before[index]).join("") : patch;
  },
};
