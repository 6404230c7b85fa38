// A cluster's properties are one map that several clients write to, and a PATCH replaces all of it.
// So the keys that this resource wrote are remembered, and only those are shown as its own or ever removed.
import type { PrivateState } from "terrasmith";
import { stringsAt } from "../../shared/json.js";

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

function ownKeys(privateState: PrivateState, stored: Properties | undefined): string[] | undefined {
  const record = privateState.get(key);
  if (record === false) return undefined;
  // The origin kept no record, and could not run with a foreign key beside configured ones.
  return record === undefined ? stored && Object.keys(stored) : stringsAt(record);
}

export function visibleProperties(
  privateState: PrivateState,
  all: Properties,
  stored?: Properties,
): Properties {
  const own = ownKeys(privateState, stored);
  return own ? Object.fromEntries(Object.entries(all).filter(([name]) => own.includes(name))) : all;
}

/** Keys that a plan shows as removed, but that belong to another client. */
export function foreignKeys(privateState: PrivateState, stored: Properties, configured: object): string[] {
  const own = ownKeys(privateState, stored) ?? [];
  return Object.keys(stored).filter((name) => !own.includes(name) && !Object.hasOwn(configured, name));
}

export function mergeProperties(
  privateState: PrivateState,
  { all, stored, configured }: { all: Properties; stored: Properties; configured: Properties | undefined },
): Properties {
  const own = configured || hasWrittenProperties(privateState) ? (ownKeys(privateState, stored) ?? []) : [];
  return {
    ...Object.fromEntries(Object.entries(all).filter(([name]) => !own.includes(name))),
    ...configured,
  };
}
