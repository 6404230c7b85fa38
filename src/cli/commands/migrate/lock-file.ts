import { existsSync, readFileSync } from "node:fs";
import { type Entry, edited, parse, select } from "./syntax.js";

export const lockName = ".terraform.lock.hcl";

/** As Latin-1, like configuration. Undefined if there is no such file. */
export function readText(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "latin1") : undefined;
}

function blocks(lock: string, test: (address: string) => unknown): Entry[] {
  return select(parse(lock, false), "provider", "*").filter(({ name }) => test(name));
}

export function lockedProviders(lock: string): string[] {
  return blocks(lock, () => true).map(({ name }) => name);
}

export function withoutLocks(lock: string, test: (address: string) => unknown): string {
  const removals = blocks(lock, test).map(({ start, end }) => {
    const blank = /^\s*/.exec(lock.slice(end))?.[0] ?? "";
    return { start, end: end + blank.length, text: "" };
  });
  return edited(lock, removals);
}

/** Gives some providers the blocks that they had in an earlier lock file, and keeps the other blocks. */
export function withEarlierLocks(lock: string, earlier: string, test: (address: string) => unknown): string {
  const restored = blocks(earlier, test).map(({ start, end }) => earlier.slice(start, end));
  return `${[withoutLocks(lock, test).trimEnd(), ...restored].join("\n\n")}\n`;
}
