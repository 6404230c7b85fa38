import { duration, ProviderError, parseDuration, t } from "terrasmith";
import { GrpcError } from "../../shared/net/transport.js";
import { runtimeId } from "../common/runtimes.js";
import { prodvana } from "../provider.js";

const freshHeartbeat = 10 * 60 * 1000;

export const runtimeLink = prodvana.resource("runtime_link", {
  description:
    "Waits until a runtime can be used, which for Kubernetes is when its agent has called Prodvana " +
    "in the last 10 minutes. It creates nothing.",
  schema: {
    id: runtimeId.stable(),
    name: t.string().replace().describe("The runtime to wait for. A new name waits again."),
    timeout: t
      .string()
      .default("10m")
      .local()
      .check(duration())
      .describe("How long to wait, such as `90s` or `1h`."),
  },

  async create({ plan: { name, timeout }, client, signal, waitFor }) {
    const runtime = await client.getRuntime(name, signal);
    if (!runtime) throw new ProviderError(`Prodvana has no runtime named "${name}".`, { path: "name" });
    if (runtime.type !== "K8S") return { id: runtime.id };

    // The first look is outside the wait, so that even a timeout of "0s" allows one.
    const firstProblem = heartbeatProblem(await client.lastHeartbeat(runtime.id, signal));
    if (firstProblem === undefined) return { id: runtime.id };
    let looks = 0;
    await waitFor(
      `the agent of runtime "${name}" to call Prodvana`,
      async ({ signal, notYet }) => {
        const problem =
          looks++ === 0 ? firstProblem : heartbeatProblem(await client.lastHeartbeat(runtime.id, signal));
        return problem === undefined || notYet(problem);
      },
      { interval: 1000, maxInterval: 5000, timeout: parseDuration(timeout), retryOn: isOutage },
    );
    return { id: runtime.id };
  },

  async read({ state, client, signal }) {
    const runtime = await client.getRuntime(state.name, signal);
    return runtime && { ...state, id: runtime.id };
  },
});

function heartbeatProblem(last: Date | undefined): string | undefined {
  if (!last) return "It has never called. Check that it runs with the runtime's agent_args.";
  const fresh = Date.now() - last.getTime() < freshHeartbeat;
  return fresh ? undefined : `It last called at ${last.toISOString()}. Check that it still runs.`;
}

function isOutage(error: unknown): boolean {
  return (
    error instanceof GrpcError &&
    ["UNAVAILABLE", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED"].includes(error.code)
  );
}
