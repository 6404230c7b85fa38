// A refresh's look at a node. It never fails, and never takes long.
import { type Context, messageOf } from "terrasmith";
import { canonicalEndpoint, parseEndpoint } from "../../api/endpoint.js";
import { hostsOf } from "../../api/etcd.js";
import { isBlank } from "../../api/failures.js";
import { isInMaintenance } from "../../api/maintenance.js";
import { Notes } from "../../api/meta.js";
import { methods } from "../../api/methods.js";
import { readConfigs, readSchematic } from "../../api/resources.js";
import { etcdOf } from "../../api/services.js";
import { type Condition, readCondition } from "../../api/vitals.js";
import { imagesOf } from "../machine-config/kubernetes-images.js";
import type { Mapping } from "../machine-config/tree.js";
import { type Access, type Address, glance, nameOf, withNode } from "../node-session.js";
import {
  nodeIdentity,
  noteControlPlane,
  type Remembering,
  rememberCondition,
  rememberEndpoints,
  runningImages,
  sighting,
} from "./memory.js";

export interface Expected {
  /** The configuration that was applied, unless it is write-only. */
  readonly text: string | undefined;
  /** The mark of the resource, or null for one that is about to take the node over. */
  readonly owner: string | undefined | null;
  readonly withSchematic?: boolean;
}

/** What a refresh hands to the plan that follows it in the same process. It holds secrets, so it is never stored. */
const activeConfigs = new Map<string, readonly Mapping[]>();
const keyOf = ({ endpoint, node }: Address): string => `${canonicalEndpoint(endpoint)} ${node}`;

/** The configuration that this run has just found on a node, if that was not the one in the state. */
export function takeActiveConfig(address: Address): readonly Mapping[] | undefined {
  const config = activeConfigs.get(keyOf(address));
  activeConfigs.delete(keyOf(address));
  return config;
}

function warnOfSilence(address: Address, cause: unknown, { warn }: Context): void {
  warn(`Node ${nameOf(address)} could not be checked for drift.\n${messageOf(cause)}`);
}

/** Finds out whether a node has been wiped, which takes no credentials. */
export async function observeBlankness(address: Address, context: Remembering): Promise<void> {
  const endpoint = parseEndpoint(address.endpoint);
  const node = address.node && parseEndpoint(address.node)?.host;
  const blank = await glance(
    context,
    ({ signal }) => endpoint && isInMaintenance({ endpoint, node }, signal),
  ).catch(() => false);
  sighting.set(context.privateState, blank ? { isBlank: true } : undefined);
}

/** Stores what a node says of itself. Gives its condition, unless it is blank or did not answer. */
export async function observe(
  access: Access,
  expected: Expected,
  context: Remembering,
): Promise<Condition | undefined> {
  const { privateState, redact } = context;
  sighting.set(privateState, undefined);
  activeConfigs.delete(keyOf(access));
  const found = await glance(context, (limited) =>
    withNode(access, limited, async ({ client }) => {
      // Asked alone, so that a node that cannot be reached costs one call.
      const release = await client.call(methods.version, {});
      const [condition, configs, notes, schematic] = await Promise.all([
        readCondition(client, release),
        readConfigs(client),
        Notes.read(client),
        expected.withSchematic ? readSchematic(client) : undefined,
      ]);
      return { condition, configs, notes, schematic };
    }),
  ).catch(async (error: unknown) => {
    if (isBlank(error)) await observeBlankness(access, context);
    if (!sighting.get(privateState)) warnOfSilence(access, error, context);
  });
  if (found && etcdOf(found.condition.services))
    noteControlPlane(access, access.endpoint, ...reachablePeers(access, found.condition));
  rememberEndpoints(access, privateState);
  if (!found) return undefined;

  const { condition, configs, notes, schematic } = found;
  nodeIdentity.set(privateState, nodeIdentity.get(privateState) ?? notes.identity);
  rememberCondition(condition, privateState);
  // Two resources that each put their own configuration back would never settle.
  if (expected.owner !== null && (notes.get("owner") ?? expected.owner) !== expected.owner) return condition;
  const isUpgrading = notes.get("upgrade") !== undefined || undefined;
  if (configs.active === expected.text && configs.staged === undefined) {
    runningImages.set(privateState, undefined);
    sighting.set(privateState, { schematic, isUpgrading });
    return condition;
  }
  const { parseConfig } = await import("../machine-config/patch.js");
  const { fingerprint } = await import("../machine-config/settings.js");
  const { redactSecrets } = await import("../patches.js");
  try {
    const [active, staged] = [configs.active, configs.staged].map((text) =>
      text === undefined ? undefined : parseConfig(text),
    );
    if (active) {
      redactSecrets(active, redact);
      activeConfigs.set(keyOf(access), active);
    }
    runningImages.set(privateState, active && imagesOf(active));
    sighting.set(privateState, {
      active: active && fingerprint(active),
      staged: staged && fingerprint(staged),
      stagedImages: staged && imagesOf(staged),
      schematic,
      isUpgrading,
    });
  } catch (error) {
    warnOfSilence(access, new Error("Its configuration cannot be read.", { cause: error }), context);
  }
  return condition;
}

/** The other members' addresses, if the node is reached at its own. Otherwise they may be private, or somebody else's. */
function reachablePeers({ endpoint }: Access, { members = [] }: Condition): string[] {
  const hosts = members.flatMap(hostsOf).map(canonicalEndpoint);
  return hosts.includes(canonicalEndpoint(endpoint)) ? hosts : [];
}
