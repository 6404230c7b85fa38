// A cluster's properties are one map that several clients write to, and a PATCH replaces all of it.
// So the keys that this resource wrote are remembered, and only those are shown as its own or ever removed.
import type { PrivateState } from "terrasmith";
import { stringsAt } from "../../../shared/http/json.js";

type Properties = Readonly<Record<string, string>>;

/** Holds a list of keys, or `false` while `properties` is not configured. */
const key = "own_properties";

export function recordOwnership(privateState: PrivateState, configured: Properties | undefined): void {
  privateState.set(key, configured ? Object.keys(configured) : false);
}

/** Whether `properties` was configured when this provider last applied it. */
export function hasWrittenProperties(privateState: PrivateState): boolean {
  return Array.isArray(privateState.get(key));
}

/** In the origin's state, which has no record, the stored keys stay visible so that it plans no change. */
export function visibleProperties(
  privateState: PrivateState,
  all: Properties,
  stored?: Properties,
): Properties {
  const record = privateState.get(key) ?? (stored && Object.keys(stored));
  if (!Array.isArray(record)) return all;
  return Object.fromEntries(Object.entries(all).filter(([name]) => record.includes(name)));
}

function ownKeys(privateState: PrivateState, stored: Properties, configured: object = {}): string[] {
  const record = privateState.get(key);
  if (record !== undefined) return stringsAt(record);
  // The origin stored the configured keys or, with none, those of other clients. A shared key tells which.
  const names = Object.keys(stored);
  return names.some((name) => Object.hasOwn(configured, name)) ? names : [];
}

/** Keys that a plan shows as removed, but that belong to another client. */
export function foreignKeys(privateState: PrivateState, stored: Properties, configured: object): string[] {
  const own = ownKeys(privateState, stored, configured);
  return Object.keys(stored).filter((name) => !own.includes(name) && !Object.hasOwn(configured, name));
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
