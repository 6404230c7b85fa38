// Changes that must not overlap, or undo each other.
import { setImmediate as turn } from "node:timers/promises";
import { AlreadyExistsError, provider, t } from "terrasmith";
import { harness } from "terrasmith/testing";
import { describe, expect, it, vi } from "vitest";
import { definitionOf, membersOf } from "../define/definitions.js";
import { Instance } from "../testing/harness/instance.js";
import { Runner } from "../testing/harness/run.js";
import { planResource } from "./calls/plan.js";

describe("lock", () => {
  function grants(work = () => turn()) {
    const acme = provider("acme");
    const busy = [];
    const overlaps = [];
    const handler = async ({ plan, state }) => {
      const databases = [plan?.database, state?.database].filter(Boolean);
      overlaps.push(...busy.map((other) => `${other} ${databases}`));
      busy.push(databases);
      await work();
      busy.splice(busy.indexOf(databases), 1);
    };
    const declare = (name) =>
      acme.resource(name, {
        schema: { database: t.string() },
        timeouts: { create: "1h" },
        lock: ({ database }) => database,
        create: handler,
        update: handler,
        delete: handler,
      });
    const types = [declare("grant"), declare("role")];
    const h = harness(acme.plugin(types));
    return { h, overlaps, busy, instance: (at = 0) => h.resource(types[at % 2]) };
  }

  it("runs every change with one key alone, across types, and other keys beside it", async () => {
    const { instance, overlaps } = grants();
    const lives = Array.from({ length: 30 }, async (_item, at) => {
      const grant = instance(at);
      await grant.apply({ database: at % 3 === 0 ? "a" : "b" });
      if (at === 0) await grant.apply({ database: "b" });
      await grant.destroy();
    });
    await Promise.all(lives);
    expect(new Set(overlaps)).toEqual(new Set(["a b", "b a"]));
  });

  it("stops waiting on Ctrl-C, and uses up no timeout until then", async () => {
    let finish: () => void;
    const { h, instance, busy } = grants(
      () =>
        new Promise((resolve) => {
          finish = resolve;
        }),
    );
    const [first, second] = [instance(), instance()];
    const holding = first.apply({ database: "a" });
    await vi.waitFor(() => expect(busy).toHaveLength(1));
    const waiting = second
      .apply({ database: "a", timeouts: { create: "1ms" } })
      .catch((error) => error.message);
    await new Promise((resolve) => setTimeout(resolve, 20));
    h.interrupt();
    expect(await waiting).toBe("Interrupted while acme_grant waited for its turn. Nothing was changed.");
    finish();
    await holding;
    expect([first.state, second.state]).toEqual([{ database: "a" }, undefined]);
  });
});

describe("one object at two addresses", () => {
  async function renaming(options = {}, renamedTo = "a") {
    const objects = new Set<string>();
    const acme = provider("acme");
    const resource = acme.resource("thing", {
      schema: { name: t.string().replace() },
      identity: ["name"],
      create: ({ plan }) => turn().then(() => void objects.add(plan.name.toLowerCase())),
      delete: ({ state }) => turn().then(() => objects.delete(state.name.toLowerCase())),
      ...(typeof options === "function" ? options(objects) : options),
    });
    const runner = new Runner(definitionOf(acme.plugin([resource])), {}, {});
    const [old, renamed] = [0, 1].map(() => new Instance(runner, resource));
    await old.apply({ name: "a" });
    const change = await renamed.plan({ name: renamedTo });
    const create = (session) => renamed.carryOut(session, change, { name: renamedTo });
    return { objects, runner, old, create, destroy: (session) => old.remove(session, undefined) };
  }

  it.each([
    ["its identity", {}, "a", ["a"]],
    ["its claim", { identity: [], claim: ({ name }) => name.toLowerCase() }, "A", ["a"]],
    ["nothing, as they are two objects", {}, "b", ["b"]],
  ])("is known by %s", async (_by, options, name, left) => {
    const { objects, runner, old, create, destroy } = await renaming(options, name);
    await runner.phase((session) => create(session).then(() => destroy(session)));
    expect([[...objects], old.stored.state]).toEqual([left, null]);
    expect(runner.warnings.join().includes("its object was kept")).toBe(name !== "b");
  });

  it("is kept for a create that failed after its checkpoint", async () => {
    let creates = 0;
    const { objects, runner, create, destroy } = await renaming((objects) => ({
      create({ plan, checkpoint }) {
        objects.add(plan.name);
        checkpoint({});
        if (++creates > 1) throw new Error("Not ready");
      },
    }));
    await runner.phase((session) => create(session).catch(() => destroy(session)));
    expect([creates, [...objects]]).toEqual([2, ["a"]]);
  });

  it("is created again when it was refused only because the destroy was still waiting", async () => {
    let onRefusal = () => {};
    const { objects, runner, create, destroy } = await renaming((objects) => ({
      async create({ plan }) {
        if (!objects.has(plan.name)) return void objects.add(plan.name);
        onRefusal();
        await turn();
        throw new AlreadyExistsError("It exists.");
      },
    }));
    await runner.phase((session) =>
      Promise.all([
        create(session),
        new Promise((resolve) => {
          onRefusal = resolve;
        }).then(() => destroy(session)),
      ]),
    );
    expect([...objects]).toEqual(["a"]);
  });

  it("is not destroyed once its create has been refused, since nothing would be left", async () => {
    const { objects, runner, old, create, destroy } = await renaming((objects) => ({
      create({ plan }) {
        if (objects.has(plan.name)) throw new AlreadyExistsError("It exists.");
        objects.add(plan.name);
      },
    }));
    await expect(runner.phase((session) => create(session).catch(() => destroy(session)))).rejects.toThrow(
      /was not destroyed.*`moved` block/s,
    );
    expect([[...objects], old.stored.state]).toEqual([["a"], { name: "a" }]);
  });

  it.each([
    ["destroy", "create"],
    ["create", "destroy"],
  ])(
    "is refused at plan, with the %s first, if no create could follow its destroy",
    async (first, second) => {
      const acme = provider("acme");
      const machine = acme.resource("machine", {
        schema: { name: t.string() },
        claim: ({ name }) => name,
        planDestroy: ({ refuseRecreation }) => refuseRecreation("It would be switched off."),
        create() {},
        delete() {},
      });
      const runner = new Runner(definitionOf(acme.plugin([machine])));
      await runner.phase(async (session) => {
        const plan = async (step: string, name: string) => {
          const [config, prior] = step === "create" ? [{ name }, null] : [null, { name }];
          runner.accept(
            await planResource(session, membersOf(runner.plugin, "resource")[0], {
              config,
              prior,
              private: undefined,
            }),
          );
        };
        await plan(first, "a");
        await plan(second, "b");
        await expect(plan(second, "a")).rejects.toThrow(/switched off.*`moved` block/s);
      });
    },
  );

  it("is deleted in the next run of a provider that outlives one", async () => {
    const { objects, runner, create, destroy } = await renaming();
    await runner.phase(async (session) => {
      await create(session);
      session.configure({}, "1.15.0");
      await destroy(session);
    });
    expect([...objects]).toEqual([]);
  });
});
