import fc from "fast-check";
import { expect, it } from "vitest";
import { MarkerFilter } from "./marker-filter.js";

it("passes exactly what follows the first marker, less the second, however the stream is cut", () => {
  const text = fc.string({ unit: fc.constantFrom(..."@ab\né") });
  const property = fc.property(text, text, text, fc.integer({ min: 1, max: 9 }), (noise, own, late, size) => {
    const passed: Buffer[] = [];
    let done = 0;
    const filter = new MarkerFilter(
      "@abc",
      (data) => passed.push(data),
      () => done++,
    );
    const stream = Buffer.from([noise, own, late].join("@abc"));
    for (let at = 0; at < stream.length; at += size) filter.push(stream.subarray(at, at + size));
    filter.flush();
    expect([Buffer.concat(passed).toString(), done]).toEqual([own + late, 1]);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
