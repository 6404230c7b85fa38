import { describe, expect, it } from "vitest";
import { digest, textSource, verified } from "./file-source.js";

describe("verified", () => {
  const text = "x".repeat(128 * 1024);

  it.each([
    ["edited", `${text.slice(1)}y`],
    ["longer", `${text}${text}`],
    ["shorter", text.slice(1)],
  ])("never gives the promised number of bytes from a source that is now %s", async (_name, changed) => {
    const promised = await digest(textSource(text), new AbortController().signal);
    let size = 0;
    const drain = async () => {
      for await (const chunk of verified(textSource(changed), promised)) size += chunk.length;
    };
    await expect(drain()).rejects.toThrow("The source changed");
    expect(size).toBeLessThan(promised.size);
  });
});
