import type { CallOptions } from "../../api/target.js";

/** The secrets of an init that was destroyed. */
export interface Legacy {
  readonly kind: string;
  /** What it initialised. */
  readonly name: string;
  readonly result: object;
}

/** What the inits of one apply have to tell each other, and the end of that apply. */
export class Inits {
  readonly destroyed: Legacy[] = [];
  /** The kinds of init of which one found its server initialised, and has no keys. */
  readonly keyless = new Set<string>();
  /** For each result that Terraform has been given, the way to remove its copy from the target. */
  readonly saved: ((options: CallOptions) => Promise<void>)[] = [];

  /**
   * What a new init takes over. Its server may have another name than before, as when a new host has the old one's
   * storage, so the only destroyed init of a kind counts as the one that it replaces.
   */
  legacyFor(kind: string, name: string): Legacy | undefined {
    const ofKind = this.destroyed.filter((one) => one.kind === kind);
    return ofKind.length === 1 ? ofKind[0] : ofKind.findLast((one) => one.name === name);
  }

  /** For when Terraform has finished with the provider, and so has all that it was sent. */
  async forgetSaved(options: CallOptions): Promise<void> {
    const outcomes = await Promise.allSettled(this.saved.splice(0).map((forget) => forget(options)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}
