// What the autoscalers of both kinds of cluster share. OCM gives every setting a default and can take none
// away, so these resources manage only the settings that are configured.
import { type Context, duration, isUnknown, parseDuration, t } from "terrasmith";
import { path } from "terrasmith/http";
import { cluster } from "./children.js";

export const period = t
  .string()
  .optional()
  .check(duration())
  .equals((a, b) => parseDuration(a) === parseDuration(b));

export const autoscalerAttributes = {
  cluster,
  max_pod_grace_period: t
    .integer()
    .optional()
    .describe("Seconds that a pod has to end before its node goes."),
  pod_priority_threshold: t.integer().optional().describe("Pods below this priority never add a node."),
  max_node_provision_time: period.describe("How long to wait for a new node, such as `15m`."),
};

export const maxNodesTotal = t.integer().optional().describe("The most nodes in the whole cluster.");

export const autoscalerPath = ({ cluster }: { cluster: string }): string =>
  path`/clusters/${cluster}/autoscaler`;

const membersOf = (value: unknown): Map<string, unknown> | undefined =>
  value instanceof Object && !Array.isArray(value) && !isUnknown(value)
    ? new Map(Object.entries(value))
    : undefined;

/** The settings of a reply that `written` has too, at any depth. */
export function onlyWritten(reply: unknown, written: unknown): unknown {
  const [found, wanted] = [membersOf(reply), membersOf(written)];
  if (!found || !wanted) return written === undefined ? undefined : reply;
  return Object.fromEntries([...found].map(([name, value]) => [name, onlyWritten(value, wanted.get(name))]));
}

/** Lays settings over others, at any depth. A list that was stored and is no longer wanted is emptied. */
export function overlay(base: unknown, wanted: unknown, stored: unknown): unknown {
  const [old, fresh, known] = [membersOf(base), membersOf(wanted), membersOf(stored)];
  if (!old) return wanted ?? (Array.isArray(stored) ? [] : base);
  const names = new Set([...old.keys(), ...(fresh?.keys() ?? [])]);
  return Object.fromEntries(
    [...names].map((name) => [name, overlay(old.get(name), fresh?.get(name), known?.get(name))]),
  );
}

function removed(stored: unknown, wanted: unknown, name: string): string[] {
  const members = membersOf(stored);
  if (isUnknown(wanted) || Array.isArray(stored)) return [];
  if (!members) return stored !== undefined && wanted === undefined ? [name] : [];
  return [...members].flatMap(([key, value]) =>
    removed(value, membersOf(wanted)?.get(key), name ? `${name}.${key}` : key),
  );
}

/** A `plan` hook. */
export function warnOfRemoved({ state, config, warn }: Context & { state: unknown; config: unknown }): void {
  const names = removed(state, config, "").join(", ");
  if (names)
    warn(`OCM keeps the present value of ${names}, which it cannot unset. Set a value to change it.`);
}
