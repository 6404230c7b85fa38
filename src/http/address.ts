// From a path and a query to a URL that is certain to be the service's.

type QueryValue = string | number | bigint | boolean;

/** A request's parameters. One that is `undefined` or null is left out, and an array is repeated. */
export type Query = Readonly<Record<string, QueryValue | readonly QueryValue[] | null | undefined>>;

/**
 * A template tag that keeps each value to one segment of a path, or to one value of its query.
 *
 *     client.find(path`/clusters/${cluster}/pools/${id}`)
 */
export function path(parts: TemplateStringsArray, ...values: (string | number | bigint)[]): string {
  return values.reduce<string>((before, value, index) => {
    // No escape protects these: the URL would lose the segment, and name another object.
    if ((value ?? undefined) === undefined || (!before.includes("?") && /^\.{0,2}$/.test(String(value)))) {
      throw new Error(`${JSON.stringify(value)} cannot be the identifier of an object, after ${before}`);
    }
    return before + encodeURIComponent(String(value).toWellFormed()) + parts[index + 1];
  }, parts[0] ?? "");
}

/** Reads a client's `url`. The error does not quote it, since it may hold a password. */
export function parseBase(text: string): URL {
  const url = URL.parse(String(text).trim());
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new Error("The service's URL must start with http:// or https://, such as https://api.example.com.");
}

/** The URL of a path below `base`, or a whole URL, such as one from a reply, which must have the same origin. */
export function resolve(base: URL, target: string, query: Query = {}): URL {
  const below = target === "" || target.startsWith("?") ? base.pathname : base.pathname.replace(/\/*$/, "/");
  const url = new URL(
    /^https?:\/\//i.test(target) ? target : base.origin + below + target.replace(/^\//, ""),
  );
  if (url.origin !== base.origin) {
    throw new Error(
      `The service at ${base.origin} points to ${url.origin}, which is not sent its credentials. ` +
        "Give the provider the URL by which the service knows itself.",
    );
  }
  url.username = url.password = "";
  for (const [name, value] of base.searchParams)
    if (!url.searchParams.has(name)) url.searchParams.set(name, value);
  return withQuery(url, query);
}

/** A copy of a URL with these parameters, in place of any of the same names. */
export function withQuery(url: URL, query: Query): URL {
  const copy = new URL(url);
  for (const [name, value] of Object.entries(query)) {
    if (value === undefined || value === null) continue;
    copy.searchParams.delete(name);
    for (const item of [value].flat()) copy.searchParams.append(name, String(item));
  }
  return copy;
}
