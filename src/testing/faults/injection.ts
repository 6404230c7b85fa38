import { isDeepStrictEqual } from "node:util";
import { type Fault, noFault } from "../server/fault.js";
import type { FastClock } from "./fast-clock.js";
import type { Engine, Scene } from "./scene.js";
import type { FaultTrial } from "./subject.js";

/** What happened while a trial's fault was in force. */
export interface Encounter {
  /** Every request of the step. */
  readonly requests: string[];
  /** The first request that met the fault, if the step made enough of them. */
  hit: string | undefined;
  /** The requests on which the provider waited in silence until the relay gave up. */
  readonly unlimited: string[];
}

/** A trial, or with no `kind` a step under no fault, which shows what requests it makes. */
export type Trial = FaultTrial | (Pick<FaultTrial, "step"> & { readonly kind?: undefined });

/** Runs `work` with a trial's fault in force, and enters in `encounter` what it meets. */
export async function underFault<T>(
  { scene, engine, clock }: { scene: Scene; engine: Engine; clock: FastClock },
  trial: Trial,
  encounter: Encounter,
  work: () => Promise<T>,
): Promise<T> {
  const { subject, relay } = scene;
  const { requests } = encounter;
  const before = trial.kind && trial.at === "first change" ? structuredClone(await subject.objects?.()) : 0;
  let lifted = false;

  let waits = 0;

  function outwait(request: string): void {
    const wait = ++waits;
    const silenced = relay?.traffic.silenced;
    const seen = requests.length;
    clock.outwait(
      () => !lifted && (silenced ? silenced.size > 0 : requests.length === seen),
      () => {
        // A request that was silenced since has limits of its own, and its wait takes over.
        if (silenced && wait < waits) return;
        // As a gateway would in the end. A limit that is not on the SDK's clock cannot be hurried.
        if (silenced) encounter.unlimited.push(request);
        for (const socket of silenced ?? []) socket.destroy();
      },
    );
  }

  function decide(request: string): Fault {
    const count = requests.push(request);
    if (!trial.kind) return noFault;
    const { kind, at, lasting } = trial;
    if (at !== "first change" && (lasting ? count < at : count !== at)) return noFault;
    const isStop = kind === "ctrl-c" || kind === "kill";
    async function onHit(): Promise<void> {
      if (at === "first change" && (encounter.hit || isDeepStrictEqual(await subject.objects?.(), before)))
        return;
      encounter.hit ??= request;
      if (kind === "silence" || kind === "delay") outwait(request);
      if (isStop) await engine.stop(kind);
    }
    return { kind: isStop ? "none" : kind, onHit };
  }

  scene.intercept(decide);
  try {
    return await work();
  } finally {
    lifted = true;
    scene.intercept(() => noFault);
    await relay?.traffic.deliverDelayed();
  }
}
