import { unescape as percentDecoded } from "node:querystring";
import { retry } from "terrasmith";
import { describeReply, HttpClient, type HttpReply, type HttpRequest } from "../../../shared/http/client.js";
import { listAt, stringAt, stringsAt } from "../../../shared/http/json.js";
import { TransportError } from "../../../shared/net/transport.js";

export type Extension = Record<"name" | "ref" | "digest" | "author" | "description", string>;
export type Overlay = Record<"name" | "image" | "ref" | "digest", string>;

/** The factory, or something before it, answered with an error. */
export class FactoryError extends Error {
  constructor(
    message: string,
    readonly reply: HttpReply,
  ) {
    super(message);
  }
}

/** Talks to an Image Factory. A schematic is stored under its hash, so every request is safe to repeat. */
export class FactoryClient {
  /** The password in the URL, in each form that it takes here. */
  readonly secrets: readonly string[];
  readonly #http = new HttpClient();
  readonly #base: string;
  readonly #headers: Record<string, string>;

  /** `url` has no slash at its end. */
  constructor(readonly url: string) {
    const { origin, pathname, username, password } = new URL(url);
    const login = Buffer.from(percentDecoded(`${username}:${password}`)).toString("base64");
    this.#base = origin + pathname.replace(/\/$/, "");
    this.#headers = username || password ? { authorization: `Basic ${login}` } : {};
    this.secrets = password ? [password, percentDecoded(password), login] : [];
  }

  /** Gives the schematic's ID. */
  createSchematic(yaml: string, signal: AbortSignal): Promise<string> {
    const request = { method: "POST", headers: { "content-type": "application/yaml" }, body: yaml, signal };
    return this.#send("/schematics", request, (json) => stringAt(json, "id") || undefined);
  }

  /** The versions of Talos that the factory builds, oldest first. */
  versions(signal: AbortSignal): Promise<string[]> {
    return this.#send("/versions", { signal }, (json) => (isList(json) ? stringsAt(json) : undefined));
  }

  extensions(version: string, signal: AbortSignal): Promise<Extension[]> {
    return this.#official("extensions", version, signal, (field) => ({
      name: field("name"),
      ref: field("ref"),
      digest: field("digest"),
      author: field("author"),
      description: field("description"),
    }));
  }

  overlays(version: string, signal: AbortSignal): Promise<Overlay[]> {
    return this.#official("overlays", version, signal, (field) => ({
      name: field("name"),
      image: field("image"),
      ref: field("ref"),
      digest: field("digest"),
    }));
  }

  #official<T>(
    kind: string,
    version: string,
    signal: AbortSignal,
    read: (field: (name: string) => string) => T,
  ): Promise<T[]> {
    return this.#send(`/version/${encodeURIComponent(version)}/${kind}/official`, { signal }, (json) =>
      isList(json) ? listAt(json).map((item) => read((name) => stringAt(item, name) ?? "")) : undefined,
    );
  }

  #send<T>(
    path: string,
    request: Omit<HttpRequest, "url">,
    read: (json: unknown) => T | undefined,
  ): Promise<T> {
    const url = this.#base + path;
    const headers = { ...this.#headers, ...request.headers };
    const attempt = async (): Promise<T> => {
      const reply = await this.#http.request({ ...request, url, headers });
      const result = reply.status < 300 ? read(reply.json) : undefined;
      if (result !== undefined) return result;
      throw new FactoryError(`${request.method ?? "GET"} ${url} answered ${explain(reply)}`, reply);
    };
    return retry(attempt, { when: mayPass, signal: request.signal, attempts: 4 });
  }
}

/** Go writes an empty list as `null`. */
const isList = (json: unknown): boolean => json === null || Array.isArray(json);

/** The factory gives its reasons in plain text. */
function explain(reply: HttpReply): string {
  const { status, headers, text } = reply;
  const isOwn = status >= 400 && headers["content-type"]?.startsWith("text/plain") && text.trim() !== "";
  const answer = isOwn ? `${status}: ${text.trim().slice(0, 1000)}` : describeReply(reply);
  if (status === 401 || status === 403) return `${answer}. Check the user and password in the factory's URL.`;
  return isOwn ? answer : `${answer}. Check that the URL is an Image Factory's.`;
}

function mayPass(error: unknown): boolean | number {
  if (error instanceof TransportError) return error.reason !== "tls" && error.reason !== "too-large";
  if (!(error instanceof FactoryError)) return false;
  const { status, retryAfter } = error.reply;
  return (status === 429 || status >= 500) && (retryAfter === undefined || Math.min(retryAfter, 60_000));
}
