import { readdirSync } from "node:fs";
import { useClock } from "terrasmith/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { call, run } from "../../test/fixtures/api.js";
import { localTarget } from "../../test/fixtures/local-target.js";
import { textSource } from "../file-source.js";
import { upload } from "./upload.js";

// What a process that a start-up file left behind may take of the input, while our shell reads the rest.
const losses = {
  "the first byte": (line) => line.subarray(1),
  "all before the program": (line) => line.subarray(line.indexOf("^") + 1),
  "a part of the program": (line) => Buffer.concat([line.subarray(0, 300), line.subarray(320)]),
  "its last bytes": (line) => Buffer.concat([line.subarray(0, -4), line.subarray(-1)]),
  "the newline": (line) => line.subarray(0, -1),
  everything: () => Buffer.alloc(0),
};

it.concurrent.for(Object.keys(losses))(
  "runs nothing when %s is lost",
  async (loss, { expect, onTestFinished }) => {
    const { target, home } = localTarget({ input: losses[loss] }, onTestFinished);
    // The limit is only shortened once the shell has answered.
    const impatient = () => {
      let isReady = false;
      const open = (script, listener, options) =>
        target.open(
          script,
          (...output) => {
            isReady = true;
            listener(...output);
          },
          options,
        );
      return Object.defineProperty({ ...target, open }, "shellTimeout", {
        get: () => (isReady ? 300 : 60_000),
      });
    };
    const text = "touch ~/misrun\n";
    const file = { destination: "~/file", size: text.length, chunks: textSource(text)() };
    for (const { reason } of await Promise.allSettled([
      run(impatient(), text),
      upload(impatient(), file, call),
    ])) {
      expect(reason.message).toMatch(
        /did not get all that it was sent.*\nThe likely cause is a start-up file/,
      );
    }
    expect(readdirSync(home)).toEqual([]);
  },
);

it("does not take an echo of its command line for the shell's answer", async () => {
  const input = vi.fn((data) => data);
  const { target } = localTarget({ input, startUp: 'echo "$1"; read -r answer' });
  await expect(run({ ...target, shellTimeout: 300 }, "true")).rejects.toThrow("No shell answered");
  expect(input).not.toHaveBeenCalled();
});

it("hears the answers behind any amount of start-up text, however they are cut", async () => {
  const { target } = localTarget({ startUp: "seq 3000" });
  const open = (script, listener, options) =>
    target.open(
      script,
      (stream, data) => [...data].map((byte) => listener(stream, Buffer.of(byte))),
      options,
    );
  expect(await run({ ...target, open }, "echo ^ran^")).toEqual({ stdout: "^ran^", stderr: "" });
});

it("waits 45 s by default, and quotes the start-up file's prompt", async () => {
  const limits = new Map();
  const limit = (milliseconds, expire) => limits.set(milliseconds, expire) && (() => {});
  onTestFinished(useClock({ pause: limit, limit }));
  const { target } = localTarget({
    startUp: "printf 'Continue? ' >&2; read -r answer",
    output: (_stream, data) => setImmediate(() => limits.get(45_000)()) && data,
  });
  await expect(run(target, "true")).rejects.toThrow(
    /within 45s.*raise shell_timeout\. It said:\nContinue\?$/s,
  );
});
