// A cluster's properties are one map that several clients write to, and a PATCH replaces all of it.
// So the keys that this resource wrote are remembered, and only those are shown as its own or ever removed.
import { type Context, type PrivateState, privateValue, t } from "terrasmith";

type Properties = Readonly<Record<string, string>>;

// One key holds the list of written keys, or `false` while `properties` is not configured.
const writtenKeys = privateValue("own_properties", t.list(t.string()));
const isConfigured = privateValue("own_properties", t.boolean());

export function recordOwnership(privateState: PrivateState, configured: Properties | undefined): void {
  if (configured) writtenKeys.set(privateState, Object.keys(configured));
  else isConfigured.set(privateState, false);
}

/** Whether `properties` was configured when this provider last applied it. */
export function hasWrittenProperties(privateState: PrivateState): boolean {
  return writtenKeys.get(privateState) !== undefined;
}

/** In the origin's state, which has no record, the stored keys stay visible so that it plans no change. */
export function visibleProperties(
  privateState: PrivateState,
  all: Properties,
  stored?: Properties,
): Properties {
  const visible = writtenKeys.get(privateState) ?? (stored && Object.keys(stored));
  if (!visible || isConfigured.get(privateState) === false) return all;
  return Object.fromEntries(Object.entries(all).filter(([name]) => visible.includes(name)));
}

function ownKeys(privateState: PrivateState, stored: Properties, configured: object = {}): string[] {
  if (isConfigured.get(privateState) === false) return [];
  const written = writtenKeys.get(privateState);
  if (written) return written;
  // The origin stored the configured keys or, with none, those of other clients. A shared key tells which.
  const names = Object.keys(stored);
  return names.some((name) => Object.hasOwn(configured, name)) ? names : [];
}

/** Warns of keys that a plan shows as removed, but that belong to another client. */
export function warnOfForeignKeys(
  { privateState, warn }: Context & { readonly privateState: PrivateState },
  stored: Properties,
  configured: object,
): void {
  const own = ownKeys(privateState, stored, configured);
  const kept = Object.keys(stored).filter((name) => !own.includes(name) && !Object.hasOwn(configured, name));
  if (kept.length === 0) return;
  warn(`These properties may belong to other clients, so they stay on the cluster: ${kept.join(", ")}.`, {
    path: "properties",
  });
}

export function mergeProperties(
  privateState: PrivateState,
  { all, stored, configured }: { all: Properties; stored: Properties; configured: Properties | undefined },
): Properties {
  const own = ownKeys(privateState, stored, configured);
  return {
    ...Object.fromEntries(Object.entries(all).filter(([name]) => !own.includes(name))),
    ...configured,
  };
}
