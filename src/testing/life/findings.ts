// Tells how a service disagrees with a configuration, and which mark of an overlay would settle that.
import { equivalent } from "../../lifecycle/reconcile/compare.js";
import type { Comparison } from "../../lifecycle/reconcile/comparison.js";
import { type Attribute, entriesOf, holdsSecret } from "../../schema/attribute.js";
import { type Ignored, sameIgnoring } from "../../schema/equalities.js";
import { toPlain } from "../../values/plain.js";
import { field, isFields, type Value } from "../../values/value.js";

/** One disagreement. */
export interface Finding {
  /** With dots, for an attribute inside an object. */
  readonly attribute: string;
  readonly problem: string;
  readonly marks: Readonly<Record<string, unknown>>;
}

/** An object at one step. `before` is what the service had earlier, and null at a create. */
export interface Observed {
  readonly sent: Value;
  readonly found: Value;
  readonly before: Value;
}

const asConfigured: Comparison = {
  left: ({ unreadable, writeOnly, computed }, value) =>
    unreadable || writeOnly || (computed && value === null),
  right: () => false,
};
const exactly: Comparison = { left: () => false, right: () => false };

/** The least that must be overlooked for two texts to be the same. */
function respelling(sent: string, found: string): Ignored | undefined {
  const [longer = "", shorter = ""] = [sent, found]
    .map((text) => text.trim())
    .sort((a, b) => b.length - a.length);
  const at = longer.toLowerCase().indexOf(shorter.toLowerCase());
  if (at < 0 || shorter.length * 2 < longer.length) return undefined;
  const ends = {
    prefix: longer.slice(0, at) || undefined,
    suffix: longer.slice(at + shorter.length) || undefined,
  };
  const ways: Ignored[] = [{}, { case: true }, { space: true }, { case: true, space: true }];
  return ways.map((way) => ({ ...way, ...ends })).find((way) => sameIgnoring(way)(sent, found));
}

function judge(
  attribute: Attribute,
  { sent, found, before }: Observed,
  isUpdate: boolean,
): Omit<Finding, "attribute"> | undefined {
  const same = (left: Value, right: Value): boolean => equivalent(attribute, left, right, exactly);
  const show = (value: Value): string =>
    holdsSecret(attribute)
      ? "a secret"
      : JSON.stringify(toPlain(value), (_key, part) => (typeof part === "bigint" ? `${part}` : part));
  if (sent === null && attribute.computed) {
    const moved =
      isUpdate && attribute.stable && !attribute.replace && !attribute.unreadable && !same(before, found);
    return moved ? { problem: "changed along with another attribute", marks: { stable: false } } : undefined;
  }
  if (equivalent(attribute, sent, found, asConfigured) || (sent === null && attribute.default !== undefined))
    return undefined;
  if (sent === null)
    return { problem: `is not set, but the service has ${show(found)}`, marks: { computed: true } };
  if (found === null || (!isUpdate && same(null, found)))
    return { problem: "never comes back", marks: { unreadable: true } };

  const problem = `was sent as ${show(sent)} and came back as ${show(found)}`;
  const ignoring = typeof sent === "string" && typeof found === "string" && respelling(sent, found);
  if (isUpdate && same(before, found))
    return { problem: `was changed to ${show(sent)}, which the service ignored`, marks: { replace: true } };
  if (ignoring && !holdsSecret(attribute)) return { problem, marks: { ignoring } };
  const isReordered =
    attribute.kind === "list" && equivalent({ ...attribute, kind: "set" }, sent, found, asConfigured);
  return { problem, marks: isReordered ? { set: true } : { unreadable: true } };
}

/** Every disagreement about an object. */
export function findingsOf(
  object: Attribute,
  observed: Observed,
  isUpdate = observed.before !== null,
): Finding[] {
  return entriesOf(object).flatMap(([name, attribute]): Finding[] => {
    const own = {
      sent: field(observed.sent, name),
      found: field(observed.found, name),
      before: field(observed.before, name),
    };
    if (attribute.kind === "object" && isFields(own.sent) && isFields(own.found)) {
      return findingsOf(attribute, own, isUpdate).map((inner) => ({
        ...inner,
        attribute: `${name}.${inner.attribute}`,
      }));
    }
    const finding = judge(attribute, own, isUpdate);
    return finding ? [{ attribute: name, ...finding }] : [];
  });
}

/** A reply that does not fit its description names the place, in the service's words. */
export function misfitOf(object: Attribute, message: string): Finding[] {
  const [, place = "", problem = ""] = /unexpected shape: (\S+) (must be .*)\./.exec(message) ?? [];
  const bare = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");
  const [attribute] = place
    .split(/[.[]/)
    .flatMap((step) => Object.keys(object.attributes).filter((name) => bare(name) === bare(step)));
  if (attribute === undefined) return [];
  const marks =
    object.attributes[attribute]?.optional === false && object.attributes[attribute].computed
      ? { json: true }
      : { unreadable: true };
  return [{ attribute, problem: `does not fit the description: ${place} ${problem}`, marks }];
}

/** An action of an overlay that settles these disagreements. */
export function overlayLines(path: string, findings: readonly Finding[]): string {
  const marks = new Map<string, Finding["marks"]>();
  for (const finding of findings)
    marks.set(finding.attribute, { ...marks.get(finding.attribute), ...finding.marks });
  return [
    `  - target: ${JSON.stringify(`$.paths['${path.replace(/['\\]/g, "\\$&")}']`)}`,
    "    update:",
    "      x-terrasmith:",
    "        fields:",
    ...[...marks].map(([name, own]) => `          ${name}: ${JSON.stringify(own)}`),
  ].join("\n");
}

/** The action for a service whose "not found" has no body. */
export const emptyNotFoundLines = "  - target: $\n    update:\n      x-terrasmith: { emptyNotFound: true }";
