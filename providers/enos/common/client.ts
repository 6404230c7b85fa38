import type { Context, PrivateState } from "terrasmith";
import type { Inits } from "./init/inits.js";
import type { Restarts } from "./restarts.js";
import type { Targets } from "./transport/targets.js";

/** What the provider's configuration gives to every handler. */
export interface EnosClient {
  readonly targets: Targets;
  /** Where a target's logs are saved when a step fails. */
  readonly debugFolder: string | undefined;
  readonly releasesUrl: string;
  readonly inits: Inits;
  readonly restarts: Restarts;
}

/** What resources and the action have in common, for code that serves both. */
export type EnosContext = Context & { readonly client: EnosClient };

export type InitContext = EnosContext & { readonly privateState: PrivateState };
