// The types through which one set of handlers serves both kinds of cluster.
import type { Draft, Plan, PrivateState } from "terrasmith";
import type { HandlerContext } from "../../../shared/ocm/common/waits.js";
import type { classicAttributes } from "./classic.js";
import type { hostedAttributes } from "./hosted.js";

type Classic = typeof classicAttributes;
type Hosted = typeof hostedAttributes;

/** Every attribute of either kind, with the `sts` that both have. */
type Either = Hosted & Omit<Classic, keyof Hosted>;

/** A plan, configuration or state of either kind of cluster. */
export type Values = Partial<Plan<Either>>;

/** The same, where any value may be unknown. */
export type DraftValues = Partial<Draft<Either>>;

export type ClusterContext = HandlerContext & { readonly privateState: PrivateState };
