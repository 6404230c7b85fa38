import type { PrivateState } from "../../define/context.js";
import { isRecord } from "../../values/record.js";

const importedKey = ".imported";
const importingKey = ".importing";
const standInKey = ".stand-in";

function parse(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // State that another provider wrote may hold anything here.
    return undefined;
  }
}

/** In the Go framework's format, a JSON object of base64 JSON values, so that its keys carry over. */
export class PrivateData implements PrivateState {
  private entries: Map<string, unknown> | undefined;
  private changed = false;

  constructor(private readonly stored: Uint8Array = new Uint8Array()) {}

  get(key: string): unknown {
    const entry = this.open().get(key);
    return typeof entry === "string" ? parse(Buffer.from(entry, "base64")) : undefined;
  }

  set(key: string, value: unknown): void {
    if (key.startsWith(".")) {
      throw new Error(`Private state keys that start with a dot, such as "${key}", are reserved.`);
    }
    this.write(key, value);
  }

  /** Until its first apply, an imported object's unreadable attributes are null for want of knowledge. */
  get imported(): boolean {
    return this.get(importedKey) === true;
  }

  set imported(imported: boolean) {
    this.write(importedKey, imported || undefined);
  }

  /** From an import until the first read that finds the object. */
  get importing(): boolean {
    return this.get(importingKey) === true;
  }

  set importing(importing: boolean) {
    this.write(importingKey, importing || undefined);
  }

  /** The mark of the stand-in that made the object. A real object has none. */
  get standIn(): string | undefined {
    const mark = this.get(standInKey);
    return typeof mark === "string" ? mark : undefined;
  }

  set standIn(mark: string | undefined) {
    this.write(standInKey, mark);
  }

  bytes(): Uint8Array {
    if (!this.changed) return this.stored;
    return Buffer.from(this.open().size === 0 ? "" : JSON.stringify(Object.fromEntries(this.open())));
  }

  private write(key: string, value: unknown): void {
    if (value === undefined && !this.open().has(key)) return;
    if (value === undefined) this.open().delete(key);
    else this.open().set(key, Buffer.from(JSON.stringify(value)).toString("base64"));
    this.changed = true;
  }

  private open(): Map<string, unknown> {
    if (!this.entries) {
      const json = this.stored.length > 0 ? parse(this.stored) : undefined;
      this.entries = new Map(isRecord(json) ? Object.entries(json) : []);
    }
    return this.entries;
  }
}
