// Edits that make Terraform create and destroy in one apply, although the user means one object all along:
// a rename without a `moved` block, a changed `for_each` key, and a replacement under `create_before_destroy`.
import { workspace } from "terrasmith/testing";
import { expect } from "vitest";
import { definitionOf } from "../../src/define/definitions.js";
import { writeConfiguration } from "../../src/testing/faults/cli-engine.js";
import { FastClock } from "../../src/testing/faults/fast-clock.js";
import { newInstance } from "../../src/testing/faults/harness-engine.js";
import { inScene, type Scene } from "../../src/testing/faults/scene.js";
import type { FaultSubject } from "../../src/testing/faults/subject.js";
import { noFault } from "../../src/testing/server/fault.js";
import { type Scenario, startSubject } from "./scenario.js";

/** To a provider the three edits differ only in the order of the two calls, which the harness can choose. */
export const orders = ["create first", "destroy first", "both at once"] as const;
export const edits = ["a rename", "a changed for_each key", "create_before_destroy"] as const;

async function inWorld(scenario: Scenario, play: (scene: Scene) => Promise<void>): Promise<void> {
  const clock = new FastClock(scenario.speed ?? 10_000);
  let world: FaultSubject | undefined;
  try {
    world = await startSubject(scenario);
    await inScene({ plugin: definitionOf(scenario.plugin), resource: scenario.resource }, world, play);
  } finally {
    await world?.close();
    clock.restore();
  }
}

async function expectConfigured({ expected }: Scenario, world: FaultSubject, when: string): Promise<void> {
  expect(await world.objects(), `${when}, the service holds`).toEqual(
    expected.createdAgain ?? expected.create,
  );
}

/** A create that cannot adopt may refuse, as long as it says why and the object is as it was. */
async function expectRefusal(scenario: Scenario, world: FaultSubject, error: unknown): Promise<void> {
  expect(`${error}`, "A create may fail only because the object exists").toMatch(/\bimport\b/i);
  expect(await world.objects(), "After a refused create, the service holds").toEqual(
    scenario.expected.create,
  );
}

export function tryOrder(scenario: Scenario, order: (typeof orders)[number]): Promise<void> {
  return inWorld(scenario, async (scene) => {
    const world = scene.subject;
    const old = newInstance(scene);
    const renamed = old.twin();
    await old.apply(world.create);
    const change = await renamed.plan(world.create);

    const refused = await old.runner.phase(async (session) => {
      const create = () => renamed.carryOut(session, change, world.create);
      const destroy = () => old.remove(session, old.stored.private);
      if (order === "destroy first") return destroy().then(create);
      if (order === "both at once") {
        // The destroy is asked for once the create has reached the service, or has ended without needing it.
        const reached = new Promise((onHit) => scene.intercept(() => ({ kind: "none", onHit })));
        const created = create();
        const asked = Promise.race([reached, created]).then(() => scene.intercept(() => noFault));
        await Promise.all([created, asked.then(destroy)]);
        return undefined;
      }
      return create().then(destroy, (error) => expectRefusal(scenario, world, error).then(() => true));
    });

    if (!refused) await expectConfigured(scenario, world, `With ${order}`);
    const survivor = refused ? old : renamed;
    expect((await survivor.plan(world.create)).action, "The next plan").toBe("none");
    await survivor.destroy();
    expect(await world.objects(), "After the final destroy").toEqual(
      scenario.expected.deletedAgain ?? scenario.expected.delete,
    );
  });
}

export function tryEdit(scenario: Scenario, edit: (typeof edits)[number], cli: string): Promise<void> {
  return inWorld(scenario, async (scene) => {
    const world = scene.subject;
    const { type, entry, plugin } = scenario;
    const tf = await workspace({ cli, providers: { [plugin.name]: entry }, env: scene.env });
    const configure = (isEdited: boolean): Promise<void> => {
      const name = isEdited ? "b" : "a";
      const resource = {
        "a rename": { [name]: world.create },
        "a changed for_each key": { it: { ...world.create, for_each: { [name]: true } } },
        create_before_destroy: { it: { ...world.create, lifecycle: { create_before_destroy: true } } },
      }[edit];
      return writeConfiguration(tf.dir, scene, resource);
    };
    const apply = (...flags: string[]) => tf.run(["apply", "-auto-approve", "-no-color", ...flags]);
    try {
      await configure(false);
      expect(await apply()).toMatchObject({ code: 0 });
      await configure(true);
      const replaces = edit === "create_before_destroy";
      const { code, stderr } = await apply(...(replaces ? [`-replace=${type}.it`] : []));
      if (code !== 0 && replaces) return await expectRefusal(scenario, world, stderr);
      if (code !== 0) {
        // Terraform may ask for the destroy only after the create was refused. That is loud, and one apply mends it.
        expect(stderr).toMatch(/\bimport\b/i);
        expect(await apply()).toMatchObject({ code: 0 });
      }
      await expectConfigured(scenario, world, `After ${edit}`);
      expect(await tf.plan()).toEqual({});
    } finally {
      await tf.close();
    }
  });
}
