import type { CallOptions } from "../../api/target.js";
import { fileOf, type Legacy, readLegacies } from "./legacy-files.js";

type Tidy = (options: CallOptions) => Promise<void>;

/** What the inits of one apply have to tell each other, and the end of that apply. */
export class Inits {
  readonly destroyed: Legacy[] = [];
  /** The kinds of init of which one found its server initialised, and has no keys. */
  readonly keyless = new Set<string>();
  /** The files whose secrets a new init has taken over. */
  readonly inherited = new Set<string>();
  /** For each result that Terraform has been given, the way to remove its other copy. */
  private readonly saved: Tidy[] = [];

  /**
   * The init of this apply that a new one replaces. Its server may have another name than before, as when a new host
   * has the old one's storage, so the only destroyed init of a kind counts too.
   */
  replacedBy(kind: string, name: string): Legacy | undefined {
    const ofKind = this.destroyed.filter((one) => one.kind === kind);
    return ofKind.length === 1 ? ofKind[0] : ofKind.findLast((one) => one.name === name);
  }

  /** The same, or one of that name that an earlier apply left in a file. If several could be meant, it gives none. */
  async legacyFor(kind: string, name: string): Promise<Legacy | undefined> {
    const replaced = this.replacedBy(kind, name);
    if (replaced?.name === name) return replaced;
    const left = (await readLegacies(kind)).filter((one) => one.name === name);
    const candidates = replaced ? [replaced, ...left] : left;
    return new Set(candidates.map(fileOf)).size === 1 ? candidates[0] : undefined;
  }

  /** Runs `tidy` at the end, unless the handler was stopped. It may then have been abandoned, and its result lost. */
  onceSaved(signal: AbortSignal, tidy: Tidy): void {
    if (!signal.aborted) this.saved.push(tidy);
  }

  /** For when Terraform has finished with the provider, and so has all that it was sent. */
  async forgetSaved(options: CallOptions): Promise<void> {
    const outcomes = await Promise.allSettled(this.saved.splice(0).map((forget) => forget(options)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}
