import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import type { FaultKind } from "../../providers/shared/simulator/faults.js";
import { FastClock } from "./fast-clock.js";
import type { Engine, Scenario, Step, World } from "./scenario.js";

export interface Trial {
  readonly step: Step;
  readonly kind: FaultKind | "ctrl-c" | "kill";
  /** The request, counted from 1, or the first one that changes something. */
  readonly at: number | "first change";
  readonly lasting?: boolean;
}

export interface Outcome {
  /** Whether the step made enough requests to meet the fault. */
  readonly hit: boolean;
  readonly requests: readonly string[];
}

export type StartEngine = (scenario: Scenario, world: World) => Promise<Engine>;

export function describeTrial({ step, kind, at, lasting }: Trial): string {
  return `${step}: ${kind} ${lasting ? "from" : "at"} ${typeof at === "number" ? `request ${at}` : at}`;
}

/** Runs one step under one fault, lifts it, applies again, and checks that nothing was lost or left over. */
export async function runTrial(scenario: Scenario, trial: Trial, startEngine: StartEngine): Promise<Outcome> {
  const clock = new FastClock(scenario.speed ?? 10_000);
  const ended = new AbortController();
  const hung = pause(150_000, undefined, ended).then(() => expect.fail(`${describeTrial(trial)} hung`));
  let world: World | undefined;
  let engine: Engine | undefined;
  try {
    world = await scenario.start();
    engine = await startEngine(scenario, world);
    return await Promise.race([play(scenario, trial, world, engine, clock), hung]);
  } finally {
    hung.catch(() => {});
    ended.abort();
    await engine?.close();
    await world?.close();
    clock.restore();
  }
}

async function play(scenario: Scenario, trial: Trial, world: World, engine: Engine, clock: FastClock) {
  const { step } = trial;
  if (step !== "create") await engine.converge("create");

  const earlier = world.faults.requests.length;
  const wasHit = await inject(trial, world, engine, clock);
  const failure = await engine.attempt(step);
  world.faults.lift();
  const outcome = { hit: wasHit(), requests: world.faults.requests.slice(earlier) };
  const story = `${describeTrial(trial)}\n${outcome.requests.slice(0, 30).join("\n")}\n${failure ?? "No error."}\n`;

  if (!outcome.hit) expect(failure, `${story}A step that met no fault failed`).toBeUndefined();
  if (failure === undefined) await expectSettled(scenario, world, engine, step, `${story}After success`);
  else if (step !== "create") expect(await engine.inState(), `${story}It left the state`).toBe(true);

  await recover(world, engine, step).catch((cause) => {
    throw new Error(`${story}The next apply did not recover.`, { cause });
  });
  await expectSettled(scenario, world, engine, step, `${story}After recovery`);
  // Only an object that the state really points at goes away.
  if (step !== "delete") await engine.converge("delete");
  await expectSettled(scenario, world, engine, "delete", `${story}After the final destroy`);
  return outcome;
}

async function inject({ kind, at, lasting }: Trial, world: World, engine: Engine, clock: FastClock) {
  const { faults } = world;
  const before = structuredClone(await world.objects());
  let hit = false;

  async function onHit(): Promise<void> {
    if (at === "first change" && (hit || isDeepStrictEqual(await world.objects(), before))) return;
    hit = true;
    const seen = faults.requests.length;
    if (kind === "silence") clock.outwait(() => faults.requests.length === seen && !lifted());
    if (kind === "ctrl-c") await engine.interrupt();
    if (kind === "kill") await engine.kill();
  }

  let done = false;
  const lifted = (): boolean => done;
  const served = kind === "ctrl-c" || kind === "kill" ? "none" : kind;
  faults.inject(
    at === "first change" ? { kind: served, lasting: true, onHit } : { kind: served, at, lasting, onHit },
  );
  return (): boolean => {
    done = true;
    return hit;
  };
}

async function recover(world: World, engine: Engine, step: Step): Promise<void> {
  const action = await engine.converge(step).catch(async (error: Error) => {
    const id = await world.importId?.();
    if (step !== "create" || id === undefined || !/\bimport\b/i.test(error.message)) throw error;
    expect(error.message, "The error must say what to import").toContain(id);
    await engine.import(id);
    const afterImport = await engine.converge(step);
    expect(afterImport, "An imported object must be kept").toMatch(/^(none|update)$/);
    return afterImport;
  });
  if (step === "update") {
    expect(action, "A failed update must not cost the object").toMatch(/^(none|update)$/);
  }
}

async function expectSettled(scenario: Scenario, world: World, engine: Engine, step: Step, when: string) {
  expect(await world.objects(), `${when}, the service holds`).toEqual(scenario.expected[step]);
  expect(await engine.inState(), `${when}, it is in the state`).toBe(step !== "delete");
}
