import { expect, it, vi } from "vitest";
import { keepingRecent } from "./recent.js";

it("computes once for a key that stays in use, and forgets those that do not", () => {
  const compute = vi.fn((text) => text.length);
  const lengthOf = keepingRecent(compute);
  for (let index = 0; index < 100; index++) {
    expect([lengthOf("shared"), lengthOf("x".repeat(index))]).toEqual([6, index]);
  }
  expect(compute).toHaveBeenCalledTimes(101);
  lengthOf("x");
  expect(compute).toHaveBeenCalledTimes(102);
});

it("keeps no failure", () => {
  const parse = keepingRecent(JSON.parse);
  expect(() => parse("{")).toThrow(SyntaxError);
  expect(() => parse("{")).toThrow(SyntaxError);
});
