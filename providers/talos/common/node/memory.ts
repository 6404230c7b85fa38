// What a resource remembers of its node, in private state. None of it is secret.
import { type Context, type PrivateState, privateValue, t } from "terrasmith";
import { clusterKey } from "../../api/credentials.js";
import { canonicalEndpoint } from "../../api/endpoint.js";
import type { Condition } from "../../api/vitals.js";
import type { Access } from "../node-session.js";

/** What a refresh or a plan is given. */
export type Remembering = Context & { readonly privateState: PrivateState };

const text = t.string().optional();
const images = t.map(t.string());

/** The identity of the node that was configured. A blank node has none yet, so the next refresh asks. */
export const nodeIdentity = privateValue("nodeIdentity", t.string());
/** Whether the node was configured already, and so was given `ownership_mark`. */
export const tookOver = privateValue("tookOver", t.boolean());

/** Who the node was when it last answered. That is all there is to go by once it is dead or wiped. */
export const lastSeen = privateValue(
  "lastSeen",
  t.object({ version: t.string(), nodename: text, memberId: text, memberCount: t.integer().optional() }),
);
/** The images of Kubernetes in the configuration that was last applied. */
export const askedImages = privateValue("askedImages", images);
/** Those on the node, if its configuration has been changed since. */
export const runningImages = privateValue("runningImages", images);
const controlPlaneEndpoints = privateValue("controlPlaneEndpoints", t.list(t.string()));

/** What the latest refresh found, if the node answered. An apply forgets it. */
export const sighting = privateValue(
  "sighting",
  t.object({
    isBlank: t.boolean().optional(),
    /** The fingerprint of the node's configuration, unless that is the very text in the state. */
    active: text,
    /** The fingerprint of one that waits for a reboot. */
    staged: text,
    stagedImages: images.optional(),
    schematic: text,
    isUpgrading: t.boolean().optional(),
  }),
);

/** By cluster, the endpoints that this process has seen resources use for control plane nodes. */
const inUse = new Map<string, Set<string>>();
const MOST_ENDPOINTS = 10;

export function noteControlPlane({ credentials }: Access, ...endpoints: string[]): void {
  const key = clusterKey(credentials.ca);
  inUse.set(key, new Set([...endpoints.map(canonicalEndpoint), ...(inUse.get(key) ?? [])]));
}

/** Ways into the node's cluster, the most recent first. */
export function knownEndpoints({ credentials }: Access, privateState: PrivateState | undefined): string[] {
  const stored = privateState && controlPlaneEndpoints.get(privateState);
  return [...new Set([...(inUse.get(clusterKey(credentials.ca)) ?? []), ...(stored ?? [])])].slice(
    0,
    MOST_ENDPOINTS,
  );
}

/** Stores those ways, since the apply that removes a node is told of no other resource. */
export function rememberEndpoints(access: Access, privateState: PrivateState): void {
  controlPlaneEndpoints.set(privateState, knownEndpoints(access, privateState).sort());
}

export function rememberCondition(condition: Condition, privateState: PrivateState): void {
  const before = lastSeen.get(privateState);
  lastSeen.set(privateState, {
    version: condition.version,
    nodename: condition.nodename,
    memberId: condition.memberId ?? before?.memberId,
    memberCount: condition.members?.length ?? before?.memberCount,
  });
}

/** Whether no refresh has found anything on the node but the very text in the state. */
export function isAsStored(privateState: PrivateState): boolean {
  const { isBlank, active, staged } = sighting.get(privateState) ?? {};
  return !isBlank && active === undefined && staged === undefined && !runningImages.get(privateState);
}
