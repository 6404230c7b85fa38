import { type Context, type Draft, known, ProviderError, Unknown } from "terrasmith";
import type { Runner } from "../../api/commands.js";
import type { StreamName } from "../../api/target.js";
import { type Job, loadJob } from "./job.js";
import type { InputSchema, Inputs, Results, results } from "./schema.js";

type Streams<Text = string> = Record<StreamName, Text>;

/** The results as a handler reports them. Null empties the sensitive pair, where undefined would leave it open. */
export type Reported<Text = string> = Streams<Text | string> & {
  sum: Text;
  sensitive_stdout: Text | null;
  sensitive_stderr: Text | null;
};

/** Commands run at create and when the sum changes. Any other edit keeps the stored output. */
export async function planResults(
  plan: Draft<InputSchema & typeof results>,
  state: Results | undefined,
): Promise<Reported<string | Unknown>> {
  const sum = known(plan, "inline", "scripts", "content", "environment", "sensitive_output")
    ? (await loadJob(plan)).sum
    : Unknown;
  const open: Streams<Unknown> = { stdout: Unknown, stderr: Unknown };
  if (!known(plan, "sensitive_output")) {
    return { sum, ...open, sensitive_stdout: Unknown, sensitive_stderr: Unknown };
  }
  const isSame = state?.sum === sum && !state.sensitive_output === !plan.sensitive_output;
  return isSame ? keptResults(plan, state) : report<string | Unknown>(plan, sum, open);
}

/** Runs the job that was planned, and refuses one whose script files have changed since. */
export async function runPlanned(
  plan: Inputs & Partial<Results>,
  run: (job: Job) => Promise<Streams>,
): Promise<Reported> {
  const job = await loadJob(plan);
  if (plan.sum !== undefined && plan.sum !== job.sum) {
    throw new ProviderError("A script changed after the plan was made, so nothing ran. Plan again.", {
      path: "scripts",
    });
  }
  return report(plan, job.sum, await run(job));
}

/** The stored output, in the attributes that the plan wants it in, for an update that runs nothing. */
export function keptResults(plan: Pick<Results, "sensitive_output">, state: Results): Reported {
  const { sum, sensitive_stdout: stdout = "", sensitive_stderr: stderr = "" } = state;
  return report(plan, sum, state.sensitive_output ? { stdout, stderr } : state);
}

function report<Text>(
  plan: Pick<Results, "sensitive_output">,
  sum: Text,
  { stdout, stderr }: Streams<Text>,
): Reported<Text> {
  return plan.sensitive_output
    ? { sum, stdout: "", stderr: "", sensitive_stdout: stdout, sensitive_stderr: stderr }
    : { sum, stdout, stderr, sensitive_stdout: null, sensitive_stderr: null };
}

/** Runs a job, and passes each line of output to the log and to `progress`, unless it is sensitive. */
export async function runJob(
  runner: Runner,
  { commands, environment, isSensitive }: Job,
  { signal, log, warn, progress }: Context & { progress?: (line: string) => void },
): Promise<Streams> {
  const { runCommands } = await import("../../api/commands.js");
  return runCommands(runner, commands, {
    environment,
    signal,
    isSensitive,
    onLine(line, stream) {
      log.info(line, { stream, place: runner.place });
      progress?.(line);
    },
    onHeld(explanation) {
      // Terraform shows a warning only when the operation is over, so it goes to the log now as well.
      warn(explanation);
      log.warn(explanation);
      progress?.(explanation);
    },
  });
}
