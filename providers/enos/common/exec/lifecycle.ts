import { type Context, type Draft, known, ProviderError, Unknown } from "terrasmith";
import type { Runner } from "../../api/commands.js";
import { type Job, loadJob } from "./job.js";
import type { InputSchema, Inputs, Results, results } from "./schema.js";

/** Commands run at create and when the sum changes. Any other edit keeps the stored output. */
export async function planResults(
  plan: Draft<InputSchema>,
  state: Results | undefined,
): Promise<Draft<typeof results>> {
  const sum = known(plan, "inline", "scripts", "content", "environment")
    ? (await loadJob(plan)).sum
    : Unknown;
  return state && state.sum === sum ? resultsOf(state) : { sum, stdout: Unknown, stderr: Unknown };
}

/** Runs the job that was planned, and refuses one whose script files have changed since. */
export async function runPlanned(
  plan: Inputs & { sum?: string },
  run: (job: Job) => Promise<Omit<Results, "sum">>,
): Promise<Results> {
  const job = await loadJob(plan);
  if (plan.sum !== undefined && plan.sum !== job.sum) {
    throw new ProviderError("A script changed after the plan was made, so nothing ran. Plan again.", {
      path: "scripts",
    });
  }
  return { sum: job.sum, ...(await run(job)) };
}

/** The stored results, for an update that runs nothing. */
export function resultsOf({ sum, stdout, stderr }: Results): Results {
  return { sum, stdout, stderr };
}

/** Runs a job, and passes each line of output to the log and to `progress`. */
export async function runJob(
  runner: Runner,
  { commands, environment }: Job,
  { signal, log, progress }: Context & { progress?: (line: string) => void },
): Promise<Omit<Results, "sum">> {
  const { runCommands } = await import("../../api/commands.js");
  return runCommands(runner, commands, {
    environment,
    signal,
    onLine(line, stream) {
      log.info(line, { stream, place: runner.place });
      progress?.(line);
    },
  });
}
