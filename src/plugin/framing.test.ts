import fc from "fast-check";
import { expect, it } from "vitest";
import { frame, GrpcFailure, RequestReader } from "./framing.js";

const seeded = { seed: 1, numRuns: 1000 };

it("finds the message however its bytes are split", () => {
  fc.assert(
    fc.property(fc.uint8Array(), fc.integer({ min: 1, max: 9 }), (message, size) => {
      const [framed, reader, found] = [frame(message), new RequestReader(), []];
      for (let at = 0; at < framed.length; at += size) {
        found.push(reader.push(framed.subarray(at, at + size)));
      }
      expect(found.filter(Boolean)).toEqual([Buffer.from(message)]);
    }),
    seeded,
  );
});

it("refuses an oversized message from its header alone", () => {
  expect(() => new RequestReader().push(Buffer.from("0010000001", "hex"))).toThrow(
    "over the limit of 256 MiB",
  );
});

it("answers any other bytes with a gRPC status", () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array({ max: 2 })), (chunks) => {
      const reader = new RequestReader();
      try {
        return chunks.every((chunk) => (reader.push(Buffer.from(chunk))?.length ?? 0) < 1000);
      } catch (error) {
        return error instanceof GrpcFailure;
      }
    }),
    seeded,
  );
});
