import { messageOf } from "../../async/message.js";
import { violation } from "../harness/run.js";
import type { Engine, Scene } from "./scene.js";
import type { FaultSubject, Step } from "./subject.js";
import type { Witness } from "./witness.js";

/** Throws unless the service and the state hold exactly the configured object, or none after a delete. */
type Judge = (step: Step, when: string) => Promise<void>;

async function countOf({ objects }: FaultSubject): Promise<number> {
  const listed = await objects?.();
  if (Array.isArray(listed)) return listed.length;
  throw new Error("objects must give an array, unless there is a check.");
}

function assertCount(held: number, wanted: number): void {
  if (held === wanted) return;
  const surplus = wanted === 0 ? "an orphan is left" : "a duplicate is left";
  const problem = held < wanted ? "an object is missing" : surplus;
  violation(`${problem}: the service holds ${held} more than at the start, not ${wanted}.`);
}

async function assertNoneLeft(witness: Witness): Promise<void> {
  const { identities, duplicated } = await witness.leftovers();
  if (identities.length === 0) return;
  violation(`${duplicated ? "a duplicate" : "an orphan"} is left: ${identities.join(", ")}.`);
}

/** Gives a trial's judge, which goes by the subject's `check`, or else its `objects`, or else the witness. */
export async function startJudging({ subject }: Scene, engine: Engine, witness?: Witness): Promise<Judge> {
  const others = subject.objects && !subject.check ? await countOf(subject) : 0;

  async function assertSettled(step: Step): Promise<void> {
    const exists = step !== "delete";
    if (subject.check) await subject.check(step);
    else if (subject.objects) assertCount((await countOf(subject)) - others, exists ? 1 : 0);
    else if (witness && !exists) await assertNoneLeft(witness);
    const isStored = (await engine.stored()) !== undefined;
    if (isStored !== exists) violation(`the object is ${exists ? "not" : "still"} in the state.`);
  }
  return (step, when) =>
    assertSettled(step).catch((error: unknown) => violation(`${when}, ${messageOf(error)}`));
}
