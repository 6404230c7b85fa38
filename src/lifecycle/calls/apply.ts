import { messageOf } from "../../async/message.js";
import type { ResourceDefinition } from "../../define/definitions.js";
import { AlreadyExistsError } from "../../define/errors.js";
import type { Value } from "../../values/value.js";
import { claimOf, lockOf } from "../planning/keys.js";
import { type Call, type Outcome, runCall } from "../runtime/call.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";
import { create } from "./create.js";
import { remove } from "./delete.js";
import { importAdvice } from "./import-advice.js";
import type { Change, ChangeSteps } from "./progress.js";
import { update } from "./update.js";

export interface ApplyRequest extends Pick<Change, "prior" | "planned" | "config"> {
  readonly private: Uint8Array | undefined;
}

type Applied = { state: Value };

/** Creates, updates or deletes one object, in its turn. */
export async function applyResource(
  session: Session,
  resource: ResourceDefinition,
  request: ApplyRequest,
): Promise<Outcome & Applied & { private: Uint8Array }> {
  const { prior, planned, config } = request;
  const privateState = new PrivateData(request.private);
  const change: Change = { ...request, resource, privateState };
  const steps = (planned === null ? remove : prior === null ? create : update)(change);
  const { destroyed, refused } = session.claims.apply;

  async function run(call: Call): Promise<Applied> {
    call.watch(resource.root, config, prior);
    if (prior === null) session.standIn.markAsOwn(privateState);
    else if (planned === null) session.standIn.assertDeletable(resource, privateState, prior);
    else session.standIn.assertOwn(resource, privateState);
    const claim = claimOf(resource, planned ?? prior);
    if (claim !== undefined && planned === null) destroyed.add(claim);
    const wasDestroyed = claim !== undefined && destroyed.has(claim);
    try {
      return await inTurn(call, change, steps);
    } catch (error) {
      if (!(error instanceof AlreadyExistsError) || claim === undefined || steps.left() !== null) throw error;
      // After a rename, what is in the way is the old address's object, whose destroy is next in the queue.
      if (!wasDestroyed && destroyed.has(claim)) return inTurn(call, change, steps);
      refused.add(claim);
      throw error;
    }
  }

  const outcome = await runCall(session, resource, {
    run: (call) =>
      run(call).catch((error: unknown) => {
        if (error instanceof AlreadyExistsError && error.options.importable !== false) {
          call.advice.push(importAdvice(resource, planned, error));
        }
        throw error;
      }),
    otherwise(call) {
      call.advice.push(...(steps.advice?.() ?? []));
      return { state: steps.left() };
    },
  });
  session.standIn.record(resource, privateState, outcome.state);
  return { ...outcome, private: privateState.bytes() };
}

/** Runs a change while it holds its locks and claims. The wait for them uses up none of its timeout. */
async function inTurn(call: Call, change: Change, steps: ChangeSteps): Promise<Applied> {
  const { resource, prior, planned } = change;
  const { locks, signal, claims } = call.session;
  const keys = [prior, planned]
    .flatMap((value) => [lockOf(resource, value), claimOf(resource, value)])
    .filter((key) => key !== undefined);
  const release = await locks.acquire(keys, signal).catch((reason: unknown) => {
    throw new Error(`${messageOf(reason)} while ${resource.name} waited for its turn. Nothing was changed.`);
  });
  const keep = (state: Value): void => {
    const claim = planned === null ? undefined : claimOf(resource, state);
    if (claim !== undefined) claims.apply.kept.add(claim);
  };
  try {
    const applied = await steps.run(call);
    keep(applied.state);
    return applied;
  } catch (error) {
    keep(steps.left());
    throw error;
  } finally {
    release();
  }
}
