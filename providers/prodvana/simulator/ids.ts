import { hash } from "node:crypto";

/** Ids that follow from a name and how often it was used, so that a recorded state file fits a fresh simulator. */
export function idMaker(prefix: string): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    uses.set(name, (uses.get(name) ?? 0) + 1);
    return `${prefix}-${hash("sha256", `${name} ${uses.get(name)}`).slice(0, 12)}`;
  };
}
