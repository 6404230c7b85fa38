// The harness and the real CLIs must agree, and neither may find fault with the SDK, whatever the schema.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Unknown } from "terrasmith";
import { harness, workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli } from "../support/tools.js";
import { randomProvider } from "./fixtures/random-provider.js";
import { type Case, later, mapValues, randomCase, type Spec } from "./fixtures/random-schema.js";

const count = Number(process.env.AGREEMENT_CASES ?? 750);
const replayed = Math.ceil(count / 15);

function withUnknowns(config) {
  if (typeof config !== "object" || config === null) return config;
  if (later in config) return Unknown;
  return Array.isArray(config) ? config.map(withUnknowns) : mapValues(config, withUnknowns);
}

/** Elements of a set that differ only in what cannot be read are one element to an import. */
function mayMergeOnImport(spec: Spec): boolean {
  if (spec.kind === "set") return /"(unreadable|local)"/.test(JSON.stringify(spec.element));
  return Object.values(spec.element?.attributes ?? spec.attributes ?? {}).some(mayMergeOnImport);
}

/** The action of each step, or undefined for a configuration that is rightly refused. */
async function inHarness(seed: number): Promise<string[] | undefined> {
  const example = randomCase(seed);
  const objects = new Map();
  let writes = 0;
  const store = {
    get: (name) => objects.get(name),
    set: (name, object) => objects.set(name, object) && writes++,
  };
  const { plugin, resources } = randomProvider({ thing: example }, store);
  const thing = harness(plugin).resource(resources[0]);
  const actions = [];
  try {
    for (const { config, atPlan } of example.steps) {
      actions.push((await thing.apply(config, { atPlan: withUnknowns(atPlan) })).action);
    }
    if (example.updates && !JSON.stringify(example.root).includes('"replace"')) {
      expect(actions).not.toContain("replace");
    }

    // What was just applied can be imported, and then needs nothing from the service.
    const before = writes;
    await thing.import("thing");
    await thing.apply(example.steps[3].config);
    // Beside a write-only value, an unreadable one may be its version, and so asks for one update.
    const mayResend =
      example.updates && /^(?=.*"writeOnly")(?=.*"unreadable")/.test(JSON.stringify(example.root));
    if (!mayMergeOnImport(example.root)) expect(writes - before).toBeOneOf(mayResend ? [0, 1] : [0]);
    await thing.destroy();
    expect(objects.get("thing")).toBeUndefined();
  } catch (error) {
    if (/the same once their defaults/.test(error.message)) return undefined;
    throw new Error(
      `Seed ${seed}, after ${actions}: ${error.message}\n${JSON.stringify(example, (_key, item) => item ?? undefined)}`,
    );
  }
  return actions;
}

it("random schemas and edits break none of Terraform's rules in the harness", async () => {
  const seen = new Set();
  const failures = [];
  for (let seed = 0; seed < count; seed++) {
    const actions = await inHarness(seed).catch((error) => void failures.push(error.message));
    for (const action of actions ?? []) seen.add(action);
  }
  expect(failures.sort((a, b) => a.length - b.length).slice(0, 4), `${failures.length} failed`).toEqual([]);
  expect([...seen].sort()).toEqual(["create", "none", "replace", "update"]);
});

function expression(value): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (later in value) return `[${expression(value[later])}][terraform_data.gate.output]`;
  if (Array.isArray(value)) return `[${value.map(expression).join(", ")}]`;
  return `{ ${Object.entries(value)
    .map(([key, item]) => `"${key}" = ${expression(item)}`)
    .join(", ")} }`;
}

function body({ attributes }: Spec, config): string {
  const lines = Object.entries(attributes).flatMap(([name, spec]) => {
    const value = config[name];
    if (value === null) return [];
    if (!spec.block) return `${name} = ${expression(value)}`;
    const blocks = spec.element ? Object.entries(value) : [["", value]];
    return blocks.map(
      ([key, item]) =>
        `${name} ${spec.kind === "map" ? `"${key}" ` : ""}{\n${body(spec.element ?? spec, item)}\n}`,
    );
  });
  return lines.join("\n");
}

describeEachCli("a sample of them", (cli, name) => {
  it("takes the same actions under the real CLI", { timeout: 900_000, tags: ["slow"] }, async () => {
    const cases: Record<string, Case> = {};
    const expected: Record<string, string[]> = {};
    for (let index = 0; index < replayed; index++) {
      const seed = name === "tofu" ? replayed + index : index;
      const actions = await inHarness(seed);
      if (!actions) continue;
      cases[`seed${seed}`] = randomCase(seed);
      expected[`seed${seed}`] = actions;
    }
    const folder = mkdtempSync(join(tmpdir(), "random-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "cases.json"), JSON.stringify(cases));
    const providers = { random: new URL("fixtures/random-entry.ts", import.meta.url) };
    const tf = await workspace({ cli, providers, env: { RANDOM_FOLDER: folder } });
    onTestFinished(() => tf.close());

    const actual = mapValues(cases, () => []);
    for (const step of [0, 1, 2, 3]) {
      const resources = Object.entries(cases).map(
        ([type, { root, steps }]) => `resource "random_${type}" "a" {\n${body(root, steps[step].atPlan)}\n}`,
      );
      const changes = await tf.apply(
        [`resource "terraform_data" "gate" {\ninput = 0\ntriggers_replace = ${step}\n}`, ...resources].join(
          "\n",
        ),
      );
      for (const type of Object.keys(cases)) actual[type].push(changes[`random_${type}.a`] ?? "none");
    }
    expect(actual).toEqual(expected);
    expect(tf.warnings).toEqual([]);
  });
});
