import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { useClock } from "./clock.js";
import { deadline } from "./deadline.js";
import { retry } from "./retry.js";
import { sleep } from "./sleep.js";
import { createWaitFor } from "./wait-for.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function outcome(work: Promise<unknown>) {
  const settled = work.catch((error) => error.message);
  await vi.runAllTimersAsync();
  return settled;
}

const waitFor = createWaitFor({ signal: new AbortController().signal, log: { debug() {} } }, false);

it("waitFor takes only undefined, null and false as not yet, and backs off", async () => {
  const answers = [undefined, false, null, undefined, undefined, 0];
  const times = [];
  expect(await outcome(waitFor("it", () => times.push(Date.now()) && answers.shift()))).toBe(0);
  expect(times[5] - times[4]).toBeGreaterThan(2 * (times[1] - times[0]));
});

it("waitFor names the last cause, even when the last look hangs", async () => {
  let looks = 0;
  const probe = () =>
    looks++ === 0 ? Promise.reject(new Error("Connection refused")) : new Promise(() => {});
  expect(await outcome(waitFor("the node", probe, { retryOn: () => true }))).toBe(
    "Timed out after 20m while waiting for the node.\nConnection refused",
  );
});

it("waitFor ends at an error that it was not told to expect", async () => {
  expect(await outcome(waitFor("it", () => Promise.reject(new Error("Broken"))))).toBe("Broken");
});

it("retry waits as long as it is told, and gives up with the last failure", async () => {
  const times = [];
  const attempt = () => Promise.reject(new Error(`Attempt ${times.push(Date.now())}`));
  expect(await outcome(retry(attempt, { when: () => 7000 }))).toBe("Attempt 3");
  expect(times[1] - times[0]).toBe(7000);
  expect(await outcome(retry(attempt, { when: () => false }))).toBe("Attempt 4");
  expect(await outcome(retry(attempt, { when: (error) => error.retryAfter }))).toBe("Attempt 5");
  expect(await outcome(retry(attempt, { when: () => 0 }))).toBe("Attempt 8");
});

it("a deadline longer than Node's timers can be is kept in full", async () => {
  const day = 24 * 3600_000;
  const { signal } = deadline(40 * day);
  await vi.advanceTimersByTimeAsync(40 * day - 1);
  expect(signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect(signal.reason.message).toBe("Timed out after 960h");
});

it("every pause and limit is asked of the clock in use", async () => {
  const asked = [];
  const pause = (milliseconds, wake) => {
    asked.push(`pause ${milliseconds > 100 ? milliseconds : "short"}`);
    wake();
    return () => {};
  };
  onTestFinished(
    useClock({ pause, limit: (milliseconds) => asked.push(`limit ${milliseconds}`) && (() => {}) }),
  );
  const answers = [false, true];
  await sleep(5000);
  await retry(() => Promise.reject(new Error("No")), { when: () => 7000, attempts: 2 }).catch(() => {});
  await waitFor("it", () => answers.shift(), { timeout: 9000, interval: 10 });
  expect(asked).toEqual(["pause 5000", "pause 7000", "limit 9000", "pause short"]);
});
