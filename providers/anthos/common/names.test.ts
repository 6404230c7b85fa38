import fc from "fast-check";
import { expect, test } from "vitest";
import { parseImportId } from "./names.js";

test.each([
  "acme/prod",
  " acme/prod\n",
  "projects/acme/locations/global/memberships/prod",
  "//gkehub.googleapis.com/projects/acme/locations/global/memberships/prod",
])("reads the import ID %j", (id) => expect(parseImportId(id, "form")).toEqual(["acme", "prod"]));

test.each([
  "",
  "prod",
  "acme/prod/more",
  "acme/Prod",
  "../prod",
  "projects/acme/locations/europe/memberships/prod",
])("refuses %j and gives the form", (id) =>
  expect(() => parseImportId(id, "project/name")).toThrow("must have the form project/name"),
);

test("an import ID gives only parts that are safe in a URL", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."aa0//.-?% ") }), (id) => {
      let parts = ["a"];
      try {
        parts = parseImportId(id, "form", 1);
      } catch (error) {
        expect(error.message).toContain("must have the form");
      }
      for (const part of parts) expect(part).toMatch(/^\w[\w.-]*$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
