import type { CallOptions } from "../../api/target.js";

/** What the inits of one apply have to tell each other, and the end of that apply. */
export class Inits {
  /** The results of inits that were destroyed, by what they initialised. A replacement takes them over. */
  readonly destroyed = new Map<string, object>();
  /** What an init found initialised, and has no keys for. */
  readonly keyless = new Set<string>();
  /** For each result that Terraform has been given, the way to remove its copy from the target. */
  readonly saved: ((options: CallOptions) => Promise<void>)[] = [];

  /** For when Terraform has finished with the provider, and so has all that it was sent. */
  async forgetSaved(options: CallOptions): Promise<void> {
    const outcomes = await Promise.allSettled(this.saved.splice(0).map((forget) => forget(options)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}
