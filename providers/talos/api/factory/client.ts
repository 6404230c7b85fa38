import { unescape as percentDecoded } from "node:querystring";
import { type Infer, type JsonClient, jsonClient, path, type Reply, shape } from "terrasmith/http";

const text = shape.string().default("");
const extension = shape.object({ name: text, ref: text, digest: text, author: text, description: text });
const overlay = shape.object({ name: text, image: text, ref: text, digest: text });

// Go writes an empty list as `null`.
const versions = shape.list(shape.string()).default([]);
const extensions = shape.list(extension).default([]);
const overlays = shape.list(overlay).default([]);

/** Talks to an Image Factory. A schematic is stored under its hash, so every request is safe to repeat. */
export class FactoryClient {
  /** The password in the URL, in each form that it takes here. */
  readonly secrets: readonly string[];
  readonly #client: JsonClient;

  /** `url` has no slash at its end. */
  constructor(readonly url: string) {
    const { password } = new URL(url);
    this.#client = jsonClient({ url, advice, retry: { delay: 1000 } });
    this.secrets = password ? [password, percentDecoded(password)] : [];
  }

  /** Gives the schematic's ID. */
  async createSchematic(yaml: string, signal: AbortSignal): Promise<string> {
    const { id } = await this.#client.post("/schematics", Buffer.from(yaml), {
      headers: { "content-type": "application/yaml" },
      shape: shape.object({ id: shape.string() }),
      idempotent: true,
      signal,
    });
    if (id === "")
      throw new Error("The factory gave the schematic no ID. Check that the URL is an Image Factory's.");
    return id;
  }

  /** The versions of Talos that the factory builds, oldest first. */
  versions(signal: AbortSignal): Promise<string[]> {
    return this.#client.get("/versions", { shape: versions, signal });
  }

  extensions(version: string, signal: AbortSignal): Promise<Infer<typeof extensions>> {
    return this.#client.get(path`/version/${version}/extensions/official`, { shape: extensions, signal });
  }

  overlays(version: string, signal: AbortSignal): Promise<Infer<typeof overlays>> {
    return this.#client.get(path`/version/${version}/overlays/official`, { shape: overlays, signal });
  }
}

/** The factory gives its reasons in plain text. */
function advice({ status, headers, text }: Reply): string | undefined {
  if (status === 401 || status === 403) return "Check the user and password in the factory's URL.";
  const isOwn = status >= 400 && headers["content-type"]?.startsWith("text/plain") && text.trim() !== "";
  return isOwn ? undefined : "Check that the URL is an Image Factory's.";
}
