// Takes a resource through its life against a real service, and says how to settle each disagreement.
import { messageOf } from "../../async/message.js";
import { checkPlugin } from "../../define/check-plugin.js";
import { definitionOf, type Plugin } from "../../define/definitions.js";
import { entriesOf, isComputedOnly } from "../../schema/attribute.js";
import type { Schema } from "../../schema/views.js";
import type { HarnessOptions } from "../harness/harness.js";
import { Runner, violation } from "../harness/run.js";
import { verifyDestroy, verifyImport } from "../harness/verify.js";
import { emptyNotFoundLines, overlayLines } from "./findings.js";
import type { Life, LifeReport } from "./life.js";
import { Specimen } from "./specimen.js";

/**
 * Creates an object and those that it needs, changes it, lets it drift, clears its attributes, imports it and
 * destroys it. If the service disagrees with the schema, it rejects with the lines of an overlay that settle that.
 */
export async function testLife<Settings extends Schema>(
  plugin: Plugin<Settings>,
  life: Life,
  { config, env }: Pick<HarnessOptions<NoInfer<Settings>>, "config" | "env">,
): Promise<LifeReport> {
  checkPlugin(plugin);
  const runner = new Runner(definitionOf(plugin), config, env);
  const made: Specimen[] = [];
  const problems: string[] = [];
  const report = await create(runner, life, made, [])
    .then(exercise)
    .catch((error: unknown) => void problems.push(messageOf(error)));

  for (const { instance } of made.toReversed()) {
    // With no refresh or plan: a reply that cannot be read must not keep the object from being deleted.
    const removal =
      instance.stored.state === null
        ? undefined
        : runner.phase((session) => instance.remove(session, instance.stored.private));
    await removal?.catch((error: unknown) =>
      problems.push(`A ${instance.resource.name} is left in the service: ${messageOf(error)}`),
    );
  }
  const disputes = made
    .filter(({ findings }) => findings.length > 0)
    .map(({ findings, life: { resource, path } }) => {
      const lines = findings.map(({ attribute, problem }) => `${resource.name}: ${attribute} ${problem}.`);
      if (findings.some(({ marks }) => marks.replace)) {
        lines.push(
          "With replace, a change destroys the object. If only the made-up value was ignored, give samples instead.",
        );
      }
      return `${lines.join("\n")}\nAdd this to the actions of the overlay, and generate again:\n\n${overlayLines(path, findings)}\n`;
    });
  if (problems.some((problem) => problem.includes("answered 404 Not Found, with an empty body"))) {
    problems.push(
      `If that 404 is the service's own, add this to the actions of the overlay:\n\n${emptyNotFoundLines}\n`,
    );
  }
  return report && disputes.length + problems.length === 0
    ? report
    : violation([...disputes, ...problems].join("\n"));
}

async function create(
  runner: Runner,
  life: Life,
  made: Specimen[],
  trail: readonly Life[],
): Promise<Specimen> {
  const { resource, needs = [], path } = life;
  if (trail.some((other) => other.resource === resource))
    throw new Error(`${resource.name} needs itself to exist first.`);
  const config = { ...life.create };
  const specimen = new Specimen(runner, life);
  for (const need of needs) {
    const other = need.life();
    const { found } =
      made.find((one) => one.life.resource === other.resource) ??
      (await create(runner, other, made, [...trail, life]));
    for (const [ours, theirs] of Object.entries(need.values)) {
      // Terraform would convert it.
      const kind = specimen.instance.resource.root.attributes[ours]?.kind;
      config[ours] =
        kind === "string"
          ? String(found[theirs])
          : kind === "bigint"
            ? BigInt(String(found[theirs]))
            : found[theirs];
    }
  }
  made.push(specimen);
  await specimen.apply(config).catch((cause: unknown) => {
    const advice = `If a made-up value is the cause, give its attribute samples in the overlay of ${path}.`;
    throw new Error(
      `${resource.name} could not be created: ${messageOf(cause)}\n${specimen.findings.length > 0 ? "" : advice}`,
    );
  });
  return specimen;
}

async function exercise(specimen: Specimen): Promise<LifeReport> {
  const { life, instance, findings } = specimen;
  const steps = new Set(["create"]);
  const untried: string[] = [];
  /** A refusal says nothing of the provider. */
  const change = (name: string, value: unknown): Promise<boolean> =>
    specimen
      .apply({ ...specimen.config, [name]: value }, value === undefined ? name : undefined)
      .catch((error: unknown) => {
        if (!/ answered [45]\d\d/.test(messageOf(error))) throw error;
        untried.push(`${name} was not ${value === undefined ? "cleared" : "changed"}: ${messageOf(error)}`);
        return false;
      });

  for (const [name, sample] of Object.entries(life.changes ?? {})) {
    const old = specimen.found[name];
    const value = typeof sample === "boolean" ? old !== true : sample;
    if (findings.some(({ attribute }) => attribute === name) || !(await change(name, value))) continue;
    steps.add("update");
    const canDrift = (old !== undefined || life.clears?.includes(name)) && !life.importId?.includes(name);
    if (
      !steps.has("drift") &&
      canDrift &&
      findings.length === 0 &&
      old !== value &&
      (await drifts(specimen, name, old))
    )
      steps.add("drift");
    // A switch such as "archived" could stand in the way of every later change.
    if (typeof value === "boolean") await change(name, !value);
  }
  for (const name of life.clears ?? []) {
    const isOpen = specimen.config[name] !== undefined && specimen.config[name] !== life.create[name];
    if (isOpen && !findings.some(({ attribute }) => attribute === name) && (await change(name, undefined)))
      steps.add("clear");
  }
  if (findings.length === 0) {
    instance.applied = specimen.config;
    // Such as a clock, which differs at each read.
    const ignore = entriesOf(instance.resource.root).flatMap(([name, attribute]) =>
      isComputedOnly(attribute) && !attribute.stable ? name : [],
    );
    await verifyImport(instance, { id: specimen.importId, ignore });
    await verifyDestroy(instance);
  }
  return { steps: [...steps, "import", "destroy"], untried };
}

/** Changes the object from a second state, and checks that the first sees that and repairs it. */
async function drifts({ instance, config }: Specimen, name: string, value: unknown): Promise<boolean> {
  const other = await instance
    .twin(instance.stored)
    .apply({ ...config, [name]: value })
    .catch(() => "none");
  const action = await instance.apply(config);
  if (other === "none") return false;
  return (
    action === "update" ||
    violation(
      `A change of ${name} in the service was followed by the action "${action}", and not by an update.`,
    )
  );
}
