import { checkPlugin } from "../../define/check-plugin.js";
import { definitionOf, type Member, type Plugin } from "../../define/definitions.js";
import type { Schema } from "../../schema/views.js";
import { findMember } from "../harness/run.js";
import { cliEngine } from "./cli-engine.js";
import { FastClock } from "./fast-clock.js";
import { harnessEngine } from "./harness-engine.js";
import { inScene, type Scene } from "./scene.js";
import { checkOptions } from "./selection.js";
import type { FaultOptions, FaultReport, FaultSubject } from "./subject.js";
import { type Run, runAll } from "./suite.js";
import { runTrial } from "./trial.js";
import { Witness } from "./witness.js";

/** The end of the last call. Calls take turns, because the clock that they replace belongs to the process. */
let turn: Promise<unknown> = Promise.resolve();

/**
 * Takes a resource through create, update and delete while each request in turn is cut, delayed, garbled
 * or refused, and applies again after each fault. It rejects with an `AssertionError` that lists every trial which
 * left an orphan or a duplicate, lost the object, or could not recover.
 *
 * It makes and destroys real objects, so give it a test instance. `subject` may instead be a function that starts
 * a new service for each trial.
 *
 *     await testFaults(plugin, pool, {
 *       url: "http://127.0.0.1:3000/api",
 *       config: (url) => ({ url, token }),
 *       create: { name: "web", size: 1 },
 *       update: { name: "web", size: 2 },
 *     });
 */
export async function testFaults<Settings extends Schema, S extends Schema>(
  plugin: Plugin<Settings>,
  resource: Member<"resource", S>,
  subject: NoInfer<FaultSubject<Settings, S> | (() => Promise<FaultSubject<Settings, S>>)>,
  options: FaultOptions = {},
): Promise<FaultReport> {
  checkPlugin(plugin);
  checkOptions(options);
  const definition = definitionOf(plugin);
  const type = { plugin: definition, resource: findMember(definition, resource) };
  const given = subject as FaultSubject | (() => Promise<FaultSubject>);
  const report = turn.then(() =>
    typeof given === "function" ? onNewServices(type, given, options) : onOneService(type, given, options),
  );
  turn = report.catch(() => {});
  return report;
}

async function onFastClock<T>(
  { speed = 100 }: FaultOptions,
  work: (clock: FastClock) => Promise<T>,
): Promise<T> {
  const clock = new FastClock(speed);
  return work(clock).finally(() => clock.restore());
}

function trialIn(scene: Scene, clock: FastClock, { cli, only }: FaultOptions, witness?: Witness): Run {
  const isCreateChecked = typeof only !== "object";
  return async (trial) => {
    const engine = cli ? await cliEngine(scene, cli) : harnessEngine(scene);
    return { ...(await runTrial({ scene, engine, clock, witness, isCreateChecked }, trial)), scene };
  };
}

function onNewServices(
  type: Pick<Scene, "plugin" | "resource">,
  start: () => Promise<FaultSubject>,
  options: FaultOptions,
): Promise<FaultReport> {
  return runAll(options, (trial) =>
    onFastClock(options, async (clock) => {
      const subject = await start();
      try {
        if (!subject.objects && !subject.check) {
          throw new Error("A subject that is started for each trial needs objects or check.");
        }
        return await inScene(type, subject, (scene) => trialIn(scene, clock, options)(trial));
      } finally {
        await subject.close?.();
      }
    }),
  );
}

function onOneService(
  type: Pick<Scene, "plugin" | "resource">,
  subject: FaultSubject,
  options: FaultOptions,
): Promise<FaultReport> {
  return inScene(type, subject, async (scene) => {
    const witness = new Witness(scene);
    await onFastClock(options, () => witness.prepare());
    if (witness.blindness && !subject.objects && !subject.check) {
      throw new Error(
        `An orphan of ${type.resource.name} would go unseen, because ${witness.blindness}. Give the subject objects or check.`,
      );
    }
    return runAll(options, (trial) =>
      onFastClock(options, (clock) => trialIn(scene, clock, options, witness)(trial)),
    );
  });
}
