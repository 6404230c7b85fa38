import { setImmediate as turn } from "node:timers/promises";
import { expect, it } from "vitest";
import { Locks } from "./locks.js";

const { signal } = new AbortController();

it("runs work with one key in the order of asking, and other keys beside it", async () => {
  const locks = new Locks();
  const events: string[] = [];
  const work = async (name: string, keys: string[]) => {
    const release = await locks.acquire(keys, signal);
    events.push(`+${name}`);
    await turn();
    events.push(`-${name}`);
    release();
  };
  await Promise.all([
    work("ab", ["a", "b"]),
    work("ba", ["b", "a", "b"]),
    work("c", ["c"]),
    work("a", ["a"]),
  ]);
  expect(events.slice(0, 2)).toEqual(["+ab", "+c"]);
  expect(events.filter((event) => !event.includes("c"))).toEqual(["+ab", "-ab", "+ba", "-ba", "+a", "-a"]);
});

it("lets nobody overtake the holder when one in between gives up", async () => {
  const locks = new Locks();
  const release = await locks.acquire(["a"], signal);
  const impatient = new AbortController();
  const second = locks.acquire(["a"], impatient.signal);
  let isIn = false;
  const third = locks.acquire(["a"], signal).then(() => {
    isIn = true;
  });
  impatient.abort(new Error("Enough"));
  await expect(second).rejects.toThrow("Enough");
  await turn();
  expect(isIn).toBe(false);
  release();
  await third;
  expect(isIn).toBe(true);
});
