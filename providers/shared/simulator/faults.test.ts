import { expect, test } from "vitest";
import { Faults } from "./faults.js";

const hit = (faults, requests) => requests.filter((request) => faults.next(request).kind !== "none");

test("hits the n-th request from the moment of injection, once", () => {
  const faults = new Faults();
  faults.next("earlier");
  faults.inject({ kind: "html", at: 2 });
  expect(hit(faults, ["a", "b", "c"])).toEqual(["b"]);
  expect(faults).toMatchObject({ hits: 1, requests: ["earlier", "a", "b", "c"] });
});

test("a lasting fault hits every later match until it is lifted", () => {
  const faults = new Faults();
  faults.inject({ kind: "html", at: 2, match: /^GET/, lasting: true });
  expect(hit(faults, ["GET a", "PUT b", "GET c", "PUT d", "GET e"])).toEqual(["GET c", "GET e"]);
  faults.lift();
  expect(hit(faults, ["GET f"])).toEqual([]);
});
