import { expect, it } from "vitest";
import { call, run } from "../../test/fixtures/api.js";
import { localTarget } from "../../test/fixtures/local-target.js";
import { textSource } from "../file-source.js";
import type { StreamName, Target } from "../target.js";
import { upload } from "./upload.js";

/** Gives the exit status, but only the first bytes of one stream: sshd sends the status ahead of its backlog. */
function losingTheEndOf(cut: StreamName): Target {
  // On stdout, the shell's two answers come first.
  let room = cut === "stdout" ? 140 : 50;
  const output = (stream, data) => {
    if (stream !== cut) return data;
    room -= data.length;
    return data.subarray(0, Math.max(room + data.length, 0));
  };
  return localTarget({ output }).target;
}

it.each(["stdout", "stderr"] as const)("does not take part of %s for the whole", async (stream) => {
  await expect(run(losingTheEndOf(stream), "seq 100; seq 100 >&2")).rejects.toThrow(
    "exited with status 0, but the end of its output was lost",
  );
});

it("needs only the exit status of an upload", async () => {
  const file = { destination: "~/file", size: 2, chunks: textSource("ab")() };
  await expect(upload(losingTheEndOf("stdout"), file, call)).resolves.toBeUndefined();
});
