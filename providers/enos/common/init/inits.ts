import type { CallOptions } from "../../api/target.js";
import { type Legacy, readLegacy } from "./legacy-files.js";

type Tidy = (options: CallOptions) => Promise<void>;

/** What the inits of one apply have to tell each other, and the end of that apply. */
export class Inits {
  readonly destroyed: Legacy[] = [];
  /** The kinds of init of which one found its server initialised, and has no keys. */
  readonly keyless = new Set<string>();
  /** For each result that Terraform has been given, the way to remove its other copy. */
  private readonly saved: Tidy[] = [];

  /**
   * What a new init takes over. Its server may have another name than before, as when a new host has the old one's
   * storage, so the only destroyed init of a kind counts as the one that it replaces. One from an earlier
   * apply must have the same name.
   */
  async legacyFor(kind: string, name: string): Promise<Legacy | undefined> {
    const ofKind = this.destroyed.filter((one) => one.kind === kind);
    const named = ofKind.findLast((one) => one.name === name) ?? (await readLegacy(kind, name));
    return named ?? (ofKind.length === 1 ? ofKind[0] : undefined);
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
