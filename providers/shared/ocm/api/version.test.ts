import fc from "fast-check";
import { expect, test } from "vitest";
import { isOlder, parseVersion } from "./version.js";

test.each([
  ["openshift-v4.8.1", "4.8.1", "stable"],
  ["openshift-4.8.0", "4.8.0", "stable"],
  ["openshift-v4.8.1-fast", "4.8.1", "fast"],
  ["openshift-v4.8.0-rc.1-candidate", "4.8.0-rc.1", "candidate"],
  ["openshift-v4.8.0-0.nightly-2021-06-01-nightly", "4.8.0-0.nightly-2021-06-01", "nightly"],
])("%s is release %s in %s", (id, release, channelGroup) => {
  expect(parseVersion(id)).toEqual({ release, minor: "4.8", channelGroup });
});

test("releases are ordered by number, with candidates first", () => {
  const ids = [
    "4.9.0-rc.2-candidate",
    "4.9.0-rc.10-candidate",
    "4.9.0",
    "4.9.2-fast",
    "4.9.10",
    "4.10.0",
    "5.0.0",
  ];
  for (const [i, a] of ids.entries()) {
    for (const [j, b] of ids.entries()) expect(isOlder(`openshift-v${a}`, `openshift-v${b}`)).toBe(i < j);
  }
});

test("no two texts are each older than the other", () => {
  const id = fc.stringMatching(/^(openshift-v)?[0-9]{1,14}\.[0-9]\.[0-9][-.a-z0-9]{0,6}$/);
  const property = fc.property(id, fc.oneof(id, fc.string()), (a, b) => !(isOlder(a, b) && isOlder(b, a)));
  fc.assert(property, { seed: 1, numRuns: 500 });
});
