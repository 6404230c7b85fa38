import {
  type Attribute,
  entriesOf,
  holdsWriteOnly,
  isComputedOnly,
  isPrimitive,
  isSecret,
} from "../schema/attribute.js";
import { checkSchema, namePattern, type Place } from "../schema/check-schema.js";
import { durationForms, tryParseDuration } from "../schema/duration.js";
import { childAt } from "../schema/walk.js";
import { formatPath, type Path, type Report } from "../values/path.js";
import {
  definitionOf,
  kindNames,
  type MemberDefinition,
  membersOf,
  type Plugin,
  type PluginDefinition,
  type ProviderDefinition,
  type ResourceDefinition,
} from "./definitions.js";
import type { Upgrade } from "./resource.js";
import { noTimeout } from "./timeouts.js";

const metaArguments = [
  "connection",
  "count",
  "depends_on",
  "for_each",
  "lifecycle",
  "provider",
  "provisioner",
];

/**
 * Throws an error that lists everything wrong with a provider's declarations, each with its path.
 * Returns warnings, of what is allowed but cannot work as its author must have meant.
 */
export function checkPlugin(plugin: Plugin): string[] {
  const definition = definitionOf(plugin);
  const problems: string[] = [];
  if (!/^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(definition.name)) {
    problems.push(`The name "${definition.name}" must be lower-case letters, digits and single hyphens.`);
  }
  const seen = new Set<string>();
  for (const part of [definition.provider, ...definition.members]) {
    const report: Report = (path, problem) => {
      problems.push(
        `${kindNames[part.kind]} ${part.name}${path.length > 0 ? `: ${formatPath(path)}` : ""} ${problem}.`,
      );
    };
    if (seen.size === seen.add(`${part.kind} ${part.name}`).size) report([], "is listed twice");
    checkPart(part, definition, report);
  }
  if (problems.length > 0) {
    throw new Error(
      `The schema of provider ${definition.name} is wrong. This is a bug in the provider.\n${problems.join("\n")}`,
    );
  }
  return membersOf(definition, "resource").flatMap(({ name, root }) =>
    idleReplaceMarks(root, []).map(
      (path) =>
        `resource ${name}: ${formatPath(path)} is write-only, so a change to it is never seen and replace() does nothing. Put replace() on a version attribute that is unreadable().`,
    ),
  );
}

/** The paths of the `replace()` attributes that are write-only, or inside one that is. */
function idleReplaceMarks(attribute: Attribute, path: Path, inWriteOnly = false): Path[] {
  const writeOnly = inWriteOnly || attribute.writeOnly;
  if (writeOnly && attribute.replace) return [path];
  if (!writeOnly && !holdsWriteOnly(attribute)) return [];
  if (attribute.element) return idleReplaceMarks(attribute.element, path, writeOnly);
  return entriesOf(attribute).flatMap(([name, child]) => idleReplaceMarks(child, [...path, name], writeOnly));
}

function checkPart(
  part: MemberDefinition | ProviderDefinition,
  plugin: PluginDefinition,
  report: Report,
): void {
  const { kind, name, root } = part;
  const place: Place = {
    allowsComputed: kind === "resource" || kind === "dataSource" || kind === "ephemeral",
    allowsWriteOnly: kind === "resource" || kind === "action",
    allowsEnv: kind === "provider",
    allowsBlocks: kind !== "function",
  };
  checkSchema(root, [], place, report);
  for (const [operation, timeout] of Object.entries(part.timeouts ?? {})) {
    if (timeout === noTimeout || tryParseDuration(timeout ?? "")) continue;
    report(["timeouts", operation], `must be ${durationForms}, or "${noTimeout}"`);
  }

  if (kind === "function") {
    if (!namePattern.test(name)) report([], "must be named with lower-case letters, digits and underscores");
    if (part.variadic.length > 1) report([], "has more than one variadic parameter");
    for (const [parameter, attribute] of part.variadic) checkSchema(attribute, [parameter], place, report);
    return;
  }
  const reserved =
    kind === "provider" ? ["alias", "version"] : kind === "action" || kind === "list" ? [] : metaArguments;
  for (const [attribute] of entriesOf(root)) {
    if (reserved.includes(attribute)) report([attribute], "is a name that Terraform reserves");
  }
  if (kind === "provider") {
    for (const setting of part.allowUnknown ?? []) {
      if (!childAt(root, setting)) report([setting], "is in allowUnknown, but not in the schema");
    }
    return;
  }

  if (!name.startsWith(`${plugin.name}_`)) {
    report([], "belongs to another provider");
  } else if (!/^[a-z0-9_]+$/.test(name.slice(plugin.name.length + 1))) {
    report([], "must be named with lower-case letters, digits and underscores");
  }
  if (kind === "resource") checkResource(part, report);
  if (kind === "list" && (!plugin.members.includes(part.resource) || part.resource.identity.length === 0)) {
    report([], "needs its resource to be in the plugin, and to have an identity");
  }
}

function checkResource(resource: ResourceDefinition, report: Report): void {
  if (typeof resource.create !== "function") report([], "has no create handler");
  for (const name of resource.identity) {
    const attribute = childAt(resource.root, name);
    const problem = attribute ? identityProblem(attribute, resource) : "is not in the schema";
    if (problem) report([name], `is part of the identity, but ${problem}`);
  }
  if (resource.import && resource.identity.length > 0 && !resource.read) {
    report([], "needs a read handler to be imported by its identity");
  }
  checkSteps("upgrade", resource.version, resource.upgrade, report);
  checkSteps("upgradeIdentity", resource.identityVersion, resource.upgradeIdentity, report);
}

function identityProblem(attribute: Attribute, resource: ResourceDefinition): string | undefined {
  if (!isPrimitive(attribute)) return "is not a string, number or boolean";
  if (isSecret(attribute)) return "is secret, and Terraform shows identities";
  if (attribute.local) return "is local, so can change in place";
  const isFixed = attribute.replace || attribute.immutable;
  if (!resource.update || isFixed || (isComputedOnly(attribute) && attribute.stable)) {
    return undefined;
  }
  return `can change in place; mark it ${isComputedOnly(attribute) ? "stable()" : "replace()"}`;
}

function checkSteps(
  option: string,
  version: number,
  steps: Readonly<Record<number, Upgrade>> | undefined,
  report: Report,
): void {
  if (!Number.isInteger(version) || version < 0) {
    report([], `has the version ${version}, which must be 0, 1, 2 and so on`);
  }
  const starts = Object.keys(steps ?? {}).map(Number);
  if (version === 0 && starts.length > 0) report([], `has ${option} steps, so it needs a version above 0`);
  else if (starts.some((start, index) => start !== version - starts.length + index)) {
    report(
      [],
      `must have one ${option} step from each version up to ${version - 1}, with no gap, but has ${starts.join(", ")}`,
    );
  }
}
