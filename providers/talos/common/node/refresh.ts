// The refresh of a resource that holds a node's configuration.
import { canonicalEndpoint } from "../../api/endpoint.js";
import type { Condition } from "../../api/vitals.js";
import { accessOf } from "../node-address.js";
import type { Remembering } from "./memory.js";
import { observe, observeBlankness } from "./observe.js";
import type { Managed } from "./schema.js";

/** A stored resource, with the configuration that it applied, unless that is write-only. */
export type Stored = Managed & { readonly machine_configuration?: string | undefined };

/** The nodes that this run has refreshed, and that their destroy would reset. */
const resetting = new Set<string>();
const keyOf = ({ node, endpoint = node }: Pick<Managed, "node" | "endpoint">): string =>
  [node, endpoint].map(canonicalEndpoint).join();

/** Whether this run has refreshed a resource at these addresses whose destroy would reset the node. */
export const wouldBeReset = (address: Parameters<typeof keyOf>[0]): boolean => resetting.has(keyOf(address));

/** Looks at the node. A resource never leaves the state for what this finds, or fails to find. */
export async function refreshNode(
  state: Stored,
  context: Remembering,
  { withSchematic = false } = {},
): Promise<Condition | undefined> {
  if (state.on_destroy?.reset) resetting.add(keyOf(state));
  else resetting.delete(keyOf(state));
  const expected = { text: state.machine_configuration, owner: state.ownership_mark, withSchematic };
  if (state.client_configuration) return observe(accessOf(state), expected, context);
  await observeBlankness(accessOf(state), context);
  return undefined;
}
