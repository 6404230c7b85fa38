import { duration, parseDuration, t } from "terrasmith";
import { GrpcError } from "../../shared/net/transport.js";
import type { ClientContext } from "./named.js";

const freshHeartbeat = 10 * 60 * 1000;

export const agentTimeout = t.string().default("10m").local().check(duration());

/** Waits until a Kubernetes runtime's agent has called in lately. `advice` is for one that never has. */
export async function waitForAgent(
  { id, name }: { id: string; name: string },
  { timeout, advice }: { timeout: string; advice: string },
  { client, signal, waitFor }: ClientContext,
): Promise<void> {
  async function problem(signal: AbortSignal): Promise<string | undefined> {
    const last = await client.lastHeartbeat(id, signal);
    if (!last) return `It has never called. ${advice}`;
    const fresh = Date.now() - last.getTime() < freshHeartbeat;
    return fresh ? undefined : `It last called at ${last.toISOString()}. Check that it still runs.`;
  }

  // The first look is outside the wait, so that even a timeout of "0s" allows one.
  const firstProblem = await problem(signal);
  if (firstProblem === undefined) return;
  let looks = 0;
  await waitFor(
    `the agent of runtime "${name}" to call Prodvana`,
    async ({ signal, notYet }) => {
      const found = looks++ === 0 ? firstProblem : await problem(signal);
      return found === undefined || notYet(found);
    },
    { interval: 1000, maxInterval: 5000, timeout: parseDuration(timeout), retryOn: isOutage },
  );
}

function isOutage(error: unknown): boolean {
  return (
    error instanceof GrpcError &&
    ["UNAVAILABLE", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED"].includes(error.code)
  );
}
