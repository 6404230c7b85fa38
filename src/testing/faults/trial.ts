import { setTimeout as pause } from "node:timers/promises";
import { messageOf } from "../../async/message.js";
import { violation } from "../harness/run.js";
import type { FastClock } from "./fast-clock.js";
import { type Encounter, type Trial, underFault } from "./injection.js";
import { startJudging } from "./judge.js";
import type { Engine, Scene } from "./scene.js";
import type { Step } from "./subject.js";
import type { Witness } from "./witness.js";

/** What one trial runs on. */
export interface Stage {
  readonly scene: Scene;
  readonly engine: Engine;
  readonly clock: FastClock;
  /** Undefined if the service lasts for this trial only. */
  readonly witness: Witness | undefined;
  /** Whether a run with no fault shows that the create leaves nothing to plan, so that a trial can spare that command. */
  readonly isCreateChecked: boolean;
}

export interface Outcome extends Encounter {
  /** What the provider said under the fault, if it failed. */
  error?: string | undefined;
  /** Why the trial failed, if it did. */
  problem?: string;
}

const hangMilliseconds = 150_000;

/** Runs one step under one fault, lifts it, applies again, and checks that nothing was lost or left over. */
export async function runTrial(stage: Stage, trial: Trial): Promise<Outcome> {
  const { engine, witness } = stage;
  const outcome: Outcome = { requests: [], hit: undefined, unlimited: [] };
  const ended = new AbortController();
  const hung = pause(hangMilliseconds, undefined, ended).then(() => violation("The trial hung."));
  witness?.reset();
  try {
    await Promise.race([play(stage, trial, outcome), hung]);
  } catch (error) {
    outcome.problem = messageOf(error);
    witness?.note(await engine.stored());
  } finally {
    ended.abort();
    await engine.close();
  }
  if (outcome.problem === undefined) return outcome;
  await witness?.sweep().catch((cause: unknown) => {
    throw new Error(`A trial failed, and its objects are still in the service. ${outcome.problem}`, {
      cause,
    });
  });
  return outcome;
}

async function play(stage: Stage, trial: Trial, outcome: Outcome): Promise<void> {
  const { engine, witness } = stage;
  const { step } = trial;
  const assertSettled = await startJudging(stage.scene, engine, witness);
  if (step !== "create") await makeObject(stage);
  witness?.note(await engine.stored());

  outcome.error = await underFault(stage, trial, outcome, () => engine.attempt(step));
  const stored = await engine.stored();
  witness?.note(stored);
  if (outcome.error === undefined) await assertSettled(step, "After success");
  else if (outcome.hit === undefined) violation("The step failed, although it met no fault.");
  // After Ctrl-C, the CLI fails even though a delete has run to its end.
  else if (step === "delete" && !stored) await assertSettled(step, "After the object left the state");
  else if (step === "update" && !stored) violation("The object left the state, although the step failed.");

  await recover(stage, step).catch((cause: unknown) => {
    throw new Error("The next apply did not recover", { cause });
  });
  witness?.note(await engine.stored());
  await assertSettled(step, "After the next apply");
  // Only an object that the state really points at goes away.
  if (step !== "delete") await engine.converge("delete");
  await assertSettled("delete", "After the final destroy");
}

async function makeObject({ engine, isCreateChecked }: Stage): Promise<void> {
  const error = isCreateChecked
    ? await engine.attempt("create")
    : await engine.converge("create").then(() => undefined, messageOf);
  if (error !== undefined) violation(`The object could not be made for the trial. ${error}`);
}

/** Applies again, and follows the advice of an error that asks for an import. */
async function recover({ scene: { subject }, engine }: Stage, step: Step): Promise<void> {
  const isKept = (action: string): boolean => action === "none" || action === "update";
  const action = await engine.converge(step).catch(async (error: Error) => {
    if (step !== "create" || !/\bimport\b/i.test(error.message)) throw error;
    const id = subject.importId ? await subject.importId() : advisedId(error.message);
    if (id === undefined || (subject.importId && !error.message.includes(id))) {
      throw new Error("The error must say what to import", { cause: error });
    }
    await engine.import(id);
    const afterImport = await engine.converge(step);
    return isKept(afterImport) ? afterImport : violation(`The import was followed by a ${afterImport}.`);
  });
  if (step === "update" && !isKept(action)) {
    violation(`The update became a ${action}, which costs the object.`);
  }
}

/** The ID in the command that an `AlreadyExistsError` shows, without its quoting for the shell. */
function advisedId(message: string): string | undefined {
  const word = /^ {2}terraform import \S+ (.+)$/m.exec(message)?.[1];
  return word?.startsWith("'") ? word.slice(1, -1).replaceAll("'\\''", "'") : word;
}
