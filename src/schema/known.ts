import { isRecord } from "../values/record.js";
import { Unknown } from "../values/unknown.js";

type Settled<T> = T extends Unknown ? never : T extends object ? { [K in keyof T]: Settled<T[K]> } : T;

type Known<D, Names> = { [K in keyof D]: K extends Names ? Settled<D[K]> : D[K] };

function isSettled(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isSettled);
  return isRecord(value) ? Object.values(value).every(isSettled) : value !== Unknown;
}

/** Whether these attributes, or with no names all of them, hold no unknown at any depth. */
export function known<D extends object, const Name extends keyof D = keyof D>(
  draft: D,
  ...names: Name[]
): draft is Extract<Known<D, Name>, D> {
  return isSettled(names.length === 0 ? draft : names.map((name) => draft[name]));
}
