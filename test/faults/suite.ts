// Takes a resource through create, update and delete while its service goes wrong at each request in turn.
// A seeded sample runs by default (FAULTS_SEED picks another); all.config.ts runs every trial.
import fc from "fast-check";
import { expect, inject, test } from "vitest";
import type { FaultKind } from "../../providers/shared/simulator/faults.js";
import { describeSlowWith, describeWith } from "../support/tools.js";
import { cliEngine } from "./cli-engine.js";
import { edits, orders, tryEdit, tryOrder } from "./edits.js";
import { harnessEngine } from "./harness-engine.js";
import type { Scenario, Step } from "./scenario.js";
import { runTrial, type Trial } from "./trial.js";

export type { Scenario, World } from "./scenario.js";

interface Share {
  readonly index: number;
  readonly of: number;
}

declare module "vitest" {
  interface ProvidedContext {
    share?: Share;
  }
  interface TaskMeta {
    trials?: { provider: string; engine: string; count: number };
  }
}

const seed = Number(process.env.FAULTS_SEED ?? 1);
const processFaults = ["ctrl-c", "kill"] as const;
const serviceFaults: FaultKind[] = [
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
  const share = inject("share");
  if (share) everyTrial(scenario, title, steps, share);
  else sampleOfTrials(scenario, title, steps);
  if (!share || share.index === 0) editsOfAddress(scenario, title);
}

function editsOfAddress(scenario: Scenario, title: string): void {
  const provider = scenario.plugin.name;
  test.for(orders)(
    `${title} ends as configured when it changes address, with %s`,
    async (order, { task }) => {
      await tryOrder(scenario, order);
      task.meta.trials = { provider, engine: "in process", count: 1 };
    },
  );
  describeSlowWith(["terraform"], `${title} under the CLI`, (cli) => {
    test.for(edits)("ends as configured after %s", async (edit, { task }) => {
      await tryEdit(scenario, edit, cli);
      task.meta.trials = { provider, engine: "under Terraform", count: 1 };
    });
  });
}

function sampleOfTrials(scenario: Scenario, title: string, steps: Step[]): void {
  test(`${title} survives its service's faults`, async () => {
    const trials: Trial[] = [];
    for (const step of steps) trials.push(...(await trialsOf(scenario, step)));
    const size = Math.min(scenario.sample ?? 20, trials.length);
    const [sample = []] = fc.sample(fc.subarray(trials, { minLength: size, maxLength: size }), {
      seed,
      numRuns: 1,
    });
    expect(await countHits(scenario, sample)).toBeGreaterThan(0);
  });

  if (!scenario.sampleCli) return;
  describeSlowWith(["terraform"], `${title} under the CLI`, (cli) => {
    test.for(processFaults)("survives %s", async (kind) => {
      const { hit } = await runTrial(scenario, { step: "create", kind, at: "first change" }, cliEngine(cli));
      expect(hit).toBe(true);
    });
  });
}

function everyTrial(scenario: Scenario, title: string, steps: Step[], share: Share): void {
  const provider = scenario.plugin.name;
  test.for(steps)(`${title} survives its service's faults in %s`, async (step, { task }) => {
    const trials = (await trialsOf(scenario, step)).filter((_trial, at) => at % share.of === share.index);
    task.meta.trials = { provider, engine: "in process", count: await countHits(scenario, trials) };
  });

  describeWith(["terraform"], `${title} under the CLI`, (cli) => {
    const cases = processFaults.flatMap((kind) => steps.map((step) => [kind, step] as const));
    test.for(cases)("survives %s in %s", async ([kind, step], { task }) => {
      let count = 0;
      const next = (): Trial => ({ step, kind, at: 1 + share.index + count * share.of });
      while ((await runTrial(scenario, next(), cliEngine(cli))).hit) count++;
      task.meta.trials = { provider, engine: "under Terraform", count };
    });
  });
}

async function countHits(scenario: Scenario, trials: Trial[]): Promise<number> {
  let count = 0;
  for (const trial of trials) if ((await runTrial(scenario, trial, harnessEngine)).hit) count++;
  return count;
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
    ...serviceFaults
      .filter((kind) => !scenario.without?.includes(kind))
      .flatMap((kind) => [false, true].map((lasting) => ({ step, kind, at: index + 1, lasting }))),
  ]);
}
