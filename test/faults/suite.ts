// Declares the tests of one of our own resources: `testFaults`, and the edits of its address.
// A seeded sample runs by default (FAULTS_SEED picks another); all.config.ts runs every trial.
import { type FaultOptions, testFaults } from "terrasmith/testing";
import { expect, inject, test } from "vitest";
import { cheaperEnv } from "../support/testing.js";
import { describeSlowWith, describeWith } from "../support/tools.js";
import { edits, orders, tryEdit, tryOrder } from "./edits.js";
import { type Scenario, startSubject } from "./scenario.js";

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

export function faultSuite(scenario: Scenario): void {
  const title = [scenario.type, scenario.variant].filter(Boolean).join(", ");
  const share = inject("share");
  if (share) everyTrial(scenario, title, share);
  else sampleOfTrials(scenario, title);
  if (!scenario.ownEdits && (!share || share.index === 0)) editsOfAddress(scenario, title);
}

/** Gives the number of trials that met their fault. */
async function run(scenario: Scenario, options: FaultOptions): Promise<number> {
  const { plugin, resource, speed = 10_000, without } = scenario;
  async function start() {
    const subject = await startSubject(scenario);
    // A trial starts the provider some twenty times, and no fault meets the keys of a start.
    const cheaper = cheaperEnv({ pluginTls: false });
    return { ...subject, env: (...urls) => ({ ...cheaper, ...subject.env(...urls) }) };
  }
  const { trials, warnings } = await testFaults(plugin, resource, start, { speed, without, ...options });
  expect(warnings).toEqual([]);
  return trials.length;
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

function sampleOfTrials(scenario: Scenario, title: string): void {
  const { entry, sample = 20 } = scenario;
  test(`${title} survives its service's faults`, async () => {
    expect(await run(scenario, { sample, seed, only: (trial) => !scenario.except?.(trial) })).toBeGreaterThan(
      0,
    );
  });

  if (scenario.atEveryStep) {
    test(`${title} resumes an update from every step`, { tags: ["slow"], timeout: 900_000 }, async () => {
      const only = ({ step, kind, lasting }) =>
        step === "update" && !lasting && ["cut-after", "ctrl-c"].includes(kind);
      expect(await run(scenario, { only })).toBeGreaterThan(20);
    });
  }

  if (!scenario.sampleCli) return;
  describeSlowWith(["terraform"], `${title} under the CLI`, (command) => {
    test.for(["ctrl-c", "kill"] as const)("survives %s", async (kind) => {
      const only = [{ step: "create", kind, at: "first change" }] as const;
      expect(await run(scenario, { cli: { entry, command }, only })).toBe(1);
    });
  });
}

function everyTrial(scenario: Scenario, title: string, share: Share): void {
  const { plugin, entry } = scenario;
  const only = (trial, index: number): boolean =>
    index % share.of === share.index && !scenario.except?.(trial);
  test(`${title} survives its service's faults`, async ({ task }) => {
    task.meta.trials = { provider: plugin.name, engine: "in process", count: await run(scenario, { only }) };
  });

  describeWith(["terraform"], `${title} under the CLI`, (command) => {
    test("survives Ctrl-C and kill -9", async ({ task }) => {
      const count = await run(scenario, { cli: { entry, command }, only });
      task.meta.trials = { provider: plugin.name, engine: "under Terraform", count };
    });
  });
}
