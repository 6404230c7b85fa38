// Writes a schema, and the mapping between it and the service's JSON.
import { constraintsOf } from "../find/constraints.js";
import type { Attribute, Value } from "../model.js";
import { array, block, call, chain, key, literal, object, type Part, quote } from "./code.js";

/** The builder of a value, and the calls that check it. */
function typeOf({ kind, element, attributes = [], facts }: Value): { builder: string; checks: Part[] } {
  const { choices, minimum, maximum, above, below, minLength, maxLength, pattern } = constraintsOf(
    kind,
    facts,
  );
  const checks = [
    kind !== "string" && choices && call("oneOf", literal(choices)),
    minimum !== undefined &&
      (maximum === undefined ? `atLeast(${minimum})` : `between(${minimum}, ${maximum})`),
    minimum === undefined && maximum !== undefined && `atMost(${maximum})`,
    above !== undefined && `(value) => (value > ${above} ? undefined : "must be above ${above}")`,
    below !== undefined && `(value) => (value < ${below} ? undefined : "must be below ${below}")`,
    minLength !== undefined && `minLength(${minLength})`,
    maxLength !== undefined && `maxLength(${maxLength})`,
    pattern !== undefined && call("matches", quote(pattern)),
  ].filter(Boolean);
  if (kind === "json") return { builder: "string()", checks };
  if (kind === "object") return { builder: `object(${schemaOf(attributes)})`, checks };
  if (kind === "string" && choices) return { builder: call("enum", array(choices.map(literal))), checks };
  if (!element) return { builder: `${kind}()`, checks };
  const inner = typeOf(element);
  const calls = [
    inner.builder,
    element.nullable && "nullable()",
    inner.checks.length > 0 && call("check", ...inner.checks),
  ];
  return { builder: call(kind, `t.${calls.filter(Boolean).join(".")}`), checks };
}

function declaration(attribute: Attribute): string {
  const { name, kind, mode, marks, description } = attribute;
  const { builder, checks } = typeOf(attribute);
  const isSent = mode !== "computed";
  if (kind === "json" && isSent) checks.push("json()");
  const isInstant = kind === "string" && attribute.facts?.format === "date-time";
  const equality =
    kind === "json"
      ? "sameJson"
      : kind === "string" && marks?.ignoring
        ? call("sameIgnoring", literal(marks.ignoring))
        : isInstant && "sameInstant";
  return chain(name, [
    builder,
    attribute.default !== undefined
      ? `default(${literal(attribute.default)})`
      : isSent && mode !== "required" && "optional()",
    (mode === "chosen" || mode === "computed") && "computed()",
    attribute.nullable && "nullable()",
    attribute.replace ? "replace()" : attribute.stable && "stable()",
    attribute.unreadable ? "unreadable()" : attribute.keepIfOmitted && "keepIfOmitted()",
    attribute.writeOnly && "writeOnly()",
    attribute.sensitive && "sensitive()",
    isSent && equality && `equals(${equality})`,
    checks.length > 0 && call("check", ...checks),
    isSent && attribute.deprecated && 'deprecated("The service has deprecated it.")',
    description !== undefined && call("describe", quote(description)),
  ]);
}

/** The object literal that declares these attributes, followed by any further members. */
export const schemaOf = (attributes: readonly Attribute[], ...more: Part[]): string =>
  block([...attributes.map(declaration), ...more]);

/** The attributes whose place or form in the JSON is not their own, at every depth. */
function exceptions(attributes: readonly Attribute[], isReply: boolean, prefix = ""): Part[] {
  return attributes.flatMap(({ name, wire, kind, marks, attributes: members, element }) => {
    const member = (isReply && marks?.readAs) || wire;
    const at = member === undefined || member === name ? "" : `.at(${quote(member)})`;
    const given =
      member === undefined ? "false" : kind === "json" ? `shape.jsonText()${at}` : at !== "" && quote(member);
    return [
      given && `${key(prefix + name)}: ${given}`,
      ...exceptions(members ?? element?.attributes ?? [], isReply, `${prefix}${name}.`),
    ];
  });
}

/** The shape of the JSON that has the attributes in the variable `schema`. A reply may have names of its own. */
export function shapeOf(schema: string, attributes: readonly Attribute[], isReply = false): string {
  const mapping = exceptions(attributes, isReply).filter(Boolean);
  return call("shape.of", schema, object(mapping, 60));
}

/** A shape inside its wrapper, if it has one. */
export const wrapped = (shape: string, within: string | undefined): string =>
  within === undefined ? shape : call("shape.within", quote(within), shape);
