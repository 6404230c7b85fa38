import { readFile, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { jsonClient } from "../../http/client.js";
import { limits } from "./parse.js";

/** Where a description's files come from: one folder, or one origin. */
export class Source {
  /** Of the first file, without any password. */
  readonly url: URL;
  readonly #given: URL;
  #bytes = 0;
  #files = 0;

  constructor(location: string) {
    this.#given = /^https?:\/\//i.test(location) ? new URL(location) : pathToFileURL(location);
    this.url = new URL(this.#given);
    this.url.username = this.url.password = "";
  }

  /** For messages. A query can hold a secret. */
  nameOf(url: URL): string {
    return url.protocol === "file:" ? relative(".", fileURLToPath(url)) : url.origin + url.pathname;
  }

  /** Why a file may not be read, if it may not. A description must not get at the files or hosts of its reader. */
  refusalOf(url: URL): string | undefined {
    if (this.url.protocol !== "file:") {
      return url.origin === this.url.origin ? undefined : "leaves the description's origin";
    }
    const isInside = url.protocol === "file:" && url.href.startsWith(new URL(".", this.url).href);
    return isInside ? undefined : "leaves the description's folder";
  }

  async read(url: URL): Promise<Uint8Array> {
    if (++this.#files > limits.files)
      throw new Error(`The description has more than the limit of ${limits.files} files.`);
    const refusal = this.refusalOf(url);
    if (refusal) throw new Error(`A reference ${refusal}.`);
    return url.protocol === "file:" ? this.#readFile(url) : this.#download(url);
  }

  async #readFile(url: URL): Promise<Uint8Array> {
    const path = await realpath(url);
    const way = relative(await realpath(dirname(fileURLToPath(this.url))), path);
    if (url.href !== this.url.href && (way.split(sep)[0] === ".." || isAbsolute(way))) {
      throw new Error(`${this.nameOf(url)} is a link that leaves the description's folder.`);
    }
    const facts = await stat(path);
    if (!facts.isFile()) throw new Error(`${this.nameOf(url)} is not a file.`);
    this.#count(facts.size, url);
    return readFile(path);
  }

  async #download(url: URL): Promise<Uint8Array> {
    const base = new URL(this.#given);
    base.search = "";
    const client = jsonClient({ url: base.href, maxReplyBytes: limits.bytes, headers: { accept: "*/*" } });
    const { bytes } = await client.request("GET", url.href).finally(client.close);
    this.#count(bytes.length, url);
    return bytes;
  }

  #count(bytes: number, url: URL): void {
    this.#bytes += bytes;
    if (this.#bytes <= limits.bytes) return;
    throw new Error(
      `${this.nameOf(url)} takes the description past the limit of ${limits.bytes / 2 ** 20} MiB.`,
    );
  }
}
