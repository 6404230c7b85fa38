import { violation } from "../harness/run.js";
import type { Trial } from "./injection.js";
import type { Scene } from "./scene.js";
import { describeTrial, select, trialsOf } from "./selection.js";
import type { FaultOptions, FaultReport, FaultTrial } from "./subject.js";
import type { Outcome } from "./trial.js";

/** Runs one trial, and gives the scene that it had too. */
export type Run = (trial: Trial) => Promise<Outcome & { scene: Scene }>;

/** So many failures are told in full, and the others in a line each. */
const toldInFull = 3;
const requestsShown = 30;

const indented = (text: string): string => text.replace(/^(?=.)/gm, "    ");

function story({ requests, error }: Outcome): string {
  const shown = requests.slice(0, requestsShown).map((request, index) => `${index + 1}. ${request}`);
  return indented([...shown, error ?? "The step reported no error."].join("\n"));
}

/** Runs each step with no fault, which shows how many requests it makes. */
async function listTrials(options: FaultOptions, run: Run): Promise<FaultTrial[]> {
  const trials: FaultTrial[] = [];
  let hasUpdate = false;
  for (const step of ["create", "update", "delete"] as const) {
    if (step === "update" && !hasUpdate) continue;
    const outcome = await run({ step });
    if (outcome.problem)
      violation(`With no fault, the ${step} failed. ${outcome.problem}\n${story(outcome)}`);
    hasUpdate = outcome.scene.subject.update !== undefined;
    trials.push(...trialsOf(step, outcome.requests.length, outcome.scene, options));
  }
  if (trials.length > 0) return trials;
  throw new Error("No request came that a fault could meet. Pass on the URL that config and env are given.");
}

/** Runs the trials that the options ask for, and rejects with all that failed. */
export async function runAll(options: FaultOptions, run: Run): Promise<FaultReport> {
  const { only } = options;
  const wanted = select(typeof only === "object" ? only : await listTrials(options, run), options);
  const trials: FaultTrial[] = [];
  const warnings = new Set<string>();
  const failures: string[] = [];
  for (const trial of wanted) {
    const outcome = await run(trial);
    const { hit, problem, unlimited } = outcome;
    if (hit !== undefined) trials.push(trial);
    for (const request of unlimited)
      warnings.add(`In ${trial.step}, ${request} has no time limit on the SDK's clock.`);
    if (problem === undefined) continue;
    const title = `${describeTrial(trial)}${hit ? ` (${hit})` : ""}`;
    failures.push(
      failures.length < toldInFull
        ? `${title}. ${problem}\n${story(outcome)}\n`
        : `${title}. ${problem.split("\n")[0]}`,
    );
  }
  if (failures.length > 0)
    violation(`${failures.length} of ${wanted.length} trials failed.\n\n${failures.join("\n")}`);
  return { trials, warnings: [...warnings] };
}
