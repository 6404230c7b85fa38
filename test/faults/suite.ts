// Takes a resource through create, update and delete while its service goes wrong at each request in turn.
// A seeded sample runs by default (FAULTS_SEED picks another); FAULTS=all runs every trial.
import fc from "fast-check";
import { expect, test } from "vitest";
import type { FaultKind } from "../../providers/shared/simulator/faults.js";
import { describeWith } from "../support/tools.js";
import { cliEngine } from "./cli-engine.js";
import { harnessEngine } from "./harness-engine.js";
import type { Scenario, Step } from "./scenario.js";
import { runTrial, type Trial } from "./trial.js";

export type { Scenario, World } from "./scenario.js";

const everything = process.env.FAULTS === "all";
const seed = Number(process.env.FAULTS_SEED ?? 1);
const timeout = everything ? 3_600_000 : undefined;
const kinds: FaultKind[] = [
  "cut-before",
  "cut-after",
  "throttle",
  "server-error",
  "html",
  "truncate",
  "silence",
  "expired",
];

export function faultSuite(scenario: Scenario): void {
  const title = [scenario.type, scenario.variant].filter(Boolean).join(", ");
  const steps = (["create", "update", "delete"] as const).filter((step) => step in scenario.expected);
  const report = (count: number, where: string): unknown =>
    everything && process.stdout.write(`faults: ${count} trials of ${title} ${where}\n`);

  test(`${title} survives its service's faults`, { timeout }, async () => {
    const trials: Trial[] = [];
    for (const step of steps) trials.push(...(await trialsOf(scenario, step)));
    expect(trials).not.toEqual([]);

    const size = Math.min(scenario.sample ?? 20, trials.length);
    const [sample = []] = fc.sample(fc.subarray(trials, { minLength: size, maxLength: size }), {
      seed,
      numRuns: 1,
    });
    let count = 0;
    for (const trial of everything ? trials : sample) {
      if ((await runTrial(scenario, trial, harnessEngine)).hit) count++;
    }
    expect(count).toBeGreaterThan(0);
    report(count, "in process");
  });

  if (!everything && !scenario.sampleCli) return;
  describeWith(["terraform"], `${title} under the CLI`, (cli) => {
    test.for(["ctrl-c", "kill"] as const)("survives %s", { timeout }, async (kind) => {
      const meets = async (step: Step, at: Trial["at"]): Promise<boolean> =>
        (await runTrial(scenario, { step, kind, at }, cliEngine(cli))).hit;
      if (!everything) {
        expect(await meets("create", "first change")).toBe(true);
        return;
      }
      let count = 0;
      for (const step of steps) {
        for (let at = 1; await meets(step, at); at++) count++;
      }
      expect(count).toBeGreaterThan(0);
      report(count, `with ${kind} under the CLI`);
    });
  });
}

/** A clean run says how many requests the step makes. */
async function trialsOf(scenario: Scenario, step: Step): Promise<Trial[]> {
  const { requests } = await runTrial(
    scenario,
    { step, kind: "none", at: Number.POSITIVE_INFINITY },
    harnessEngine,
  );
  return requests.flatMap((_request, index): Trial[] => [
    { step, kind: "ctrl-c", at: index + 1 },
    ...kinds
      .filter((kind) => !scenario.without?.includes(kind))
      .flatMap((kind) => [false, true].map((lasting) => ({ step, kind, at: index + 1, lasting }))),
  ]);
}
