import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { PemError, readCertificates } from "../net/pem.js";

/** The settings of one cluster, user or context, with the file they came from. */
export class Entry {
  private readonly fields: ReadonlyMap<string, unknown>;

  constructor(
    /** For messages: `user "admin" in /home/me/.kube/config`. */
    readonly label: string,
    /** What relative paths start from. */
    readonly directory: string,
    readonly raw: unknown,
  ) {
    if (raw != null && (typeof raw !== "object" || Array.isArray(raw))) {
      throw new Error(`The ${label} must be a YAML mapping.`);
    }
    this.fields = new Map(Object.entries(raw ?? {}));
  }

  keys(): string[] {
    return [...this.fields.keys()];
  }

  get(key: string): unknown {
    return this.fields.get(key) ?? undefined;
  }

  /** As in kubectl, an empty string is no setting. */
  text(key: string): string | undefined {
    const value = this.get(key);
    if (value !== undefined && typeof value !== "string") throw this.invalid(key, "a string");
    return value || undefined;
  }

  flag(key: string): boolean {
    const value = this.get(key) ?? false;
    if (typeof value !== "boolean") throw this.invalid(key, "true or false");
    return value;
  }

  texts(key: string): string[] {
    return this.list(key).map((item) => {
      if (typeof item !== "string") throw this.invalid(key, "a list of strings");
      return item;
    });
  }

  child(key: string, label = `${key} of ${this.label}`): Entry {
    return new Entry(label, this.directory, this.get(key));
  }

  children(key: string): Entry[] {
    return this.list(key).map(
      (item) => new Entry(`entry under ${key} of ${this.label}`, this.directory, item),
    );
  }

  /** The content of the file that `key` names. */
  async file(key: string): Promise<string | undefined> {
    const path = this.text(key);
    if (path === undefined) return undefined;
    const bytes = await readFile(resolve(this.directory, path)).catch((cause: unknown) => {
      throw new Error(`Cannot read the ${key} file of ${this.label}.`, { cause });
    });
    return new TextDecoder().decode(bytes);
  }

  /** Clean PEM text, from `<key>-data` or else from the file that `<key>` names. */
  async pem(key: string, read: (text: string) => string = readCertificates): Promise<string | undefined> {
    const data = this.text(`${key}-data`);
    const text = data === undefined ? await this.file(key) : Buffer.from(data, "base64").toString();
    if (text === undefined) return undefined;
    if (data?.includes("-----")) throw this.invalid(`${key}-data`, "base64 of PEM text");
    try {
      return read(text);
    } catch (error) {
      if (!(error instanceof PemError)) throw error;
      throw new Error(
        `${data === undefined ? `The ${key} file` : `${key}-data`} of ${this.label} ${error.message}.`,
      );
    }
  }

  invalid(key: string, accepted: string): Error {
    return new Error(`${key} of ${this.label} must be ${accepted}.`);
  }

  private list(key: string): unknown[] {
    const value = this.get(key) ?? [];
    if (!Array.isArray(value)) throw this.invalid(key, "a list");
    return value;
  }
}
