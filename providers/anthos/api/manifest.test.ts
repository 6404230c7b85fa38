import fc from "fast-check";
import { expect, test } from "vitest";
import { parseManifest } from "./manifest.js";

const secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\ndata: { a: MARKER }\n";

test("keeps the text untouched, and gives an object without a namespace the agent's", () => {
  expect(parseManifest(`---\n${secret}`, "agent")).toMatchObject({
    kind: "Secret",
    namespace: "agent",
    text: `---\n${secret}`,
  });
});

test.each(["", "\n", "---\n", "{}\n", "# The key goes here.\n"])("finds no object in %j", (text) => {
  expect(parseManifest(text)).toBeUndefined();
});

test("reads a damaged manifest or refuses it, and never quotes it", () => {
  const junk = fc.string({ unit: fc.constantFrom(..."\n\t :-[]{}&*!|>'\"#%0a") });
  fc.assert(
    fc.property(fc.nat(secret.length), fc.nat(8), junk, (at, length, inserted) => {
      try {
        parseManifest(secret.slice(0, at) + inserted + secret.slice(at + length));
      } catch (error) {
        expect(error.message).toMatch(/^The Hub's manifest (?!.*MARKER)/);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
