import { isDeepStrictEqual } from "node:util";
import { type Facts, parseSnapshot } from "./schema-snapshot.js";

const isConfigurable = ({ required, optional }: Facts): boolean => Boolean(required || optional);

function* changes(old: Facts, now: Facts): Generator<string> {
  const differs = (fact: string): boolean => !isDeepStrictEqual(old[fact], now[fact]);
  const gained = (fact: string): boolean => !old[fact] && Boolean(now[fact]);
  if (differs("type")) yield "has another type";
  if (gained("required")) yield "became required";
  if (isConfigurable(old) && !isConfigurable(now)) yield "can no longer be set";
  if (old.computed && !now.computed) yield "is no longer computed";
  if (gained("sensitive")) yield "became sensitive";
  if (differs("writeOnly")) yield "changed whether it is write-only";
  if (gained("replace") && isConfigurable(old)) yield "now forces replacement";
  if (gained("immutable")) yield "can no longer be changed";
  // A configuration that had to give the value never meets the default.
  if (differs("default") && !old.required) yield "has another default";
  if (old.env?.some((name, index) => now.env?.[index] !== name)) yield "reads other environment variables";
  if (now.version < old.version) yield "has a lower schema version";
  if (old.import && differs("import")) yield "has another form of import ID";
  if (old.identity && differs("identity")) yield "has another identity";
  if (differs("signature")) yield "has another signature";
}

/** The changes between two snapshots that would break a configuration, or plan a change to a stored state. */
export function incompatibilities(recorded: string, current: string): string[] {
  const [old, now] = [recorded, current].map(parseSnapshot);
  const found: string[] = [];
  for (const [key, facts] of old) {
    const phrases = now.has(key) ? [...changes(facts, now.get(key))] : ["was removed"];
    found.push(...phrases.map((phrase) => `${key} ${phrase}`));
  }
  for (const [key, facts] of now) {
    if (old.has(key) || !old.has(key.replace(/\.[^.]+$/, ""))) continue;
    if (facts.required) found.push(`${key} is new and required`);
    if (facts.default !== undefined && key.startsWith("resource ")) {
      found.push(`${key} is new and has a default, which plans a change to every existing object`);
    }
  }
  return found;
}
