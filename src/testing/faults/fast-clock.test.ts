import { expect, onTestFinished, test, vi } from "vitest";
import { FastClock } from "./fast-clock.js";

test("two waits on one keepalive both see its limit, whichever moves the clock", async () => {
  const clock = new FastClock(100);
  onTestFinished(() => clock.restore());
  let beats = 0;
  const beat = () => clock.limit(60_000, () => ++beats < 4 && beat());
  beat();
  const unlimited = vi.fn();
  for (const _wait of [1, 2]) clock.outwait(() => beats < 4, unlimited);
  await vi.waitFor(() => expect(beats).toBe(4), { timeout: 30_000 });
  expect(unlimited).not.toHaveBeenCalled();
});

test("a busy machine does not make a limit that has run out look like none", async () => {
  const clock = new FastClock(100);
  onTestFinished(() => clock.restore());
  let isWaiting = true;
  // The process stalls past the clock's next look, and only then learns that the client has hung up.
  clock.limit(60_000, () =>
    setImmediate(() => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
      setImmediate(() => {
        isWaiting = false;
      });
    }),
  );
  const unlimited = vi.fn();
  clock.outwait(() => isWaiting, unlimited);
  await vi.waitFor(() => expect(isWaiting).toBe(false), { timeout: 30_000 });
  expect(unlimited).not.toHaveBeenCalled();
});
