import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { watchSilence } from "./silence.js";
import { defaultTiming as ssh } from "./ssh/dial.js";
import { defaultTiming as webSocket } from "./websocket/session.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it.each([1, 9999, 10_000, 25_000, 39_999])("gives up 40 s after a last sign of life at %i ms", (last) => {
  for (const { keepalive } of [ssh, webSocket]) {
    const giveUp = vi.fn();
    const { heard } = watchSilence(keepalive, giveUp);
    vi.advanceTimersByTime(last);
    heard();
    vi.advanceTimersByTime(39_990);
    expect(giveUp).not.toHaveBeenCalled();
    vi.advanceTimersByTime(20);
    expect(giveUp).toHaveBeenCalledOnce();
  }
});

it("does not take a jump of the date for silence, and leaves no timer once stopped", () => {
  const giveUp = vi.fn();
  const { heard, stop } = watchSilence(10_000, giveUp);
  heard();
  vi.setSystemTime(Date.now() + 3_600_000);
  vi.advanceTimersByTime(30_000);
  stop();
  expect([giveUp.mock.calls, vi.getTimerCount()]).toEqual([[], 0]);
});
