import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../test/fixtures/harness.js";
import { loadJob } from "./job.js";

const hash = (text: string) => createHash("sha256").update(text).digest("hex");

describe("loadJob", () => {
  it("gives the origin's sums", async () => {
    const inline = ["echo hi"];
    expect((await loadJob({ inline })).sum).toBe(
      "8f5a2afe55758e0e3467ce3ed35c2ee7f2f8be838f3500333b645285014bab6d",
    );
    expect((await loadJob({ inline, content: "echo c", environment: { b: "2", A: "1" } })).sum).toBe(
      "45805808293b5d9c40ce5b91240f4480c8adfc5a8186520e24235711c737863f",
    );
  });

  it("hashes empty entries, files as saved and names in byte order, and runs content last", async () => {
    const file = join(scratchFolder(), "script");
    writeFileSync(file, "\uFEFFtrue\r\n");
    const environment = { "🙂": "4", ｚ: "3", 9: "2", 10: "1", unset: undefined };
    const job = await loadJob({ content: "last", inline: ["", "first"], scripts: [file], environment });
    const parts = ["last", "", "first", "\uFEFFtrue\r\n", "10:1", "9:2", "ｚ:3", "🙂:4"];
    expect(job.sum).toBe(hash(parts.map(hash).join("")));
    expect(job.commands.map(({ name }) => name)).toEqual(["inline[1]", file, "content"]);
  });
});
