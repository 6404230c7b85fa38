import { expect, it, onTestFinished } from "vitest";
import { exitCode, Machine } from "../../simulator/machine.js";
import { call, run } from "../../test/fixtures/api.js";
import { textSource } from "../file-source.js";
import type { StreamName, Target } from "../target.js";
import { upload } from "./upload.js";

/** Gives the exit status, but only the first bytes of one stream: sshd sends the status ahead of its backlog. */
function losingTheEndOf(cut: StreamName): Target {
  const machine = new Machine();
  onTestFinished(() => machine.close());
  return {
    kind: "ssh",
    name: "the host",
    logs: async () => new Map(),
    async open(script, listener) {
      const child = machine.start(["/bin/sh", "-c", script]);
      for (const stream of ["stdout", "stderr"] as const) {
        let room = stream === cut ? 50 : Number.POSITIVE_INFINITY;
        child[stream].on("data", (data) => {
          listener(stream, data.subarray(0, Math.max(room, 0)));
          room -= data.length;
        });
      }
      return {
        exit: exitCode(child).then((code) => ({ code })),
        write: async (data) => void child.stdin.write(data),
        endInput: () => child.stdin.end(),
        close: () => child.stdin.destroy(),
      };
    },
  };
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
