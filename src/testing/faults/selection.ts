import { hash } from "node:crypto";
import { type FaultKind, faultKinds, httpFaultKinds, streamFaultKinds } from "../server/fault.js";
import type { Scene } from "./scene.js";
import type { FaultOptions, FaultTrial, Step } from "./subject.js";

/** Words a trial, as in "create: cut-after at request 2". */
export function describeTrial({ step, kind, at, lasting }: FaultTrial): string {
  return `${step}: ${kind} ${lasting ? "from" : "at"} ${typeof at === "number" ? `request ${at}` : `the ${at}`}`;
}

/** Refuses options that would run no trial, or one that cannot be acted out. */
export function checkOptions({ sample, speed, only, cli }: FaultOptions): void {
  if (sample !== undefined && !(Number.isInteger(sample) && sample > 0)) {
    throw new Error(`sample must be a whole number above 0, but is ${sample}.`);
  }
  if (speed !== undefined && !(speed >= 1)) throw new Error(`speed must be at least 1, but is ${speed}.`);
  for (const trial of typeof only === "object" ? only : []) {
    const kinds = cli ? ["ctrl-c", "kill"] : ["ctrl-c", ...faultKinds];
    if (!kinds.includes(trial.kind)) {
      throw new Error(
        `only has ${trial.kind}, but ${cli ? "with" : "without"} cli the kinds are ${kinds.join(", ")}.`,
      );
    }
  }
}

function serviceKinds({ relay }: Scene): readonly FaultKind[] {
  if (!relay) return faultKinds.filter((kind) => !httpFaultKinds.includes(kind));
  return relay.speaksHttp ? faultKinds : streamFaultKinds;
}

/** Every trial of a step that makes so many requests. */
export function trialsOf(step: Step, requests: number, scene: Scene, options: FaultOptions): FaultTrial[] {
  const stops = options.cli ? (["ctrl-c", "kill"] as const) : (["ctrl-c"] as const);
  const kinds = options.cli ? [] : serviceKinds(scene);
  return Array.from({ length: requests }, (_request, index) => index + 1)
    .flatMap((at): FaultTrial[] => [
      ...stops.map((kind) => ({ step, kind, at })),
      ...kinds.flatMap((kind) => [false, true].map((lasting) => ({ step, kind, at, lasting }))),
    ])
    .filter(({ kind }) => !options.without?.includes(kind));
}

/** Those of the trials that the options ask for, in their order. One seed always picks the same. */
export function select(
  trials: readonly FaultTrial[],
  { only, sample, seed = 1 }: FaultOptions,
): FaultTrial[] {
  const wanted = typeof only === "function" ? trials.filter(only) : trials;
  const lots = wanted.map((trial) => hash("sha1", `${seed} ${describeTrial(trial)}`));
  const drawn = new Set(lots.toSorted().slice(0, sample));
  return wanted.filter((_trial, at) => drawn.has(lots[at] ?? ""));
}
