// The parts of a page that only some kinds of type have.
import {
  type Definition,
  type FunctionDefinition,
  importForm,
  type ResourceDefinition,
} from "../../../define/definitions.js";
import { identitySchema } from "../../../lifecycle/reconcile/identity.js";
import { type Attribute, entriesOf, typeOf } from "../../../schema/attribute.js";
import type { Type } from "../../../values/type.js";
import { typeName } from "./attribute.js";
import { blocks, code, fenced, literal } from "./markdown.js";
import { line, nestedSections } from "./schema.js";

export function timeoutsSection({ timeouts }: Definition): string | undefined {
  const entries = Object.entries(timeouts ?? {});
  const [first] = entries;
  if (!first) return undefined;
  return blocks(
    "## Timeouts",
    entries.map(([operation, limit = ""]) => `- ${code(operation)}: ${code(limit)}`).join("\n"),
    `Change one with the attribute, as in ${code(`timeouts = { ${first[0]} = "2h" }`)}.`,
  );
}

export function importSection(resource: ResourceDefinition): string {
  const form = importForm(resource);
  const identity = entriesOf(identitySchema(resource));
  const address = `${resource.name}.example`;
  const width = Math.max(...identity.map(([name]) => name.length));
  const placeholders = identity.map(([name]) => `    ${name.padEnd(width)} = "<${name}>"`);
  const lines = identity.map(([name, attribute]) =>
    [`- ${code(name)} (${typeName(attribute)})`, attribute.description].filter(Boolean).join(" "),
  );
  return blocks(
    identity.length > 0 && blocks("## Identity", lines.join("\n")),
    "## Import",
    form === undefined
      ? "This resource cannot be imported."
      : blocks(
          `An import ID has the form ${code(form)}.`,
          fenced("terraform", `import {\n  to = ${address}\n  id = ${literal(form)}\n}`),
          identity.length > 0 && "Terraform 1.12 and later can also import by identity:",
          identity.length > 0 &&
            fenced(
              "terraform",
              `import {\n  to = ${address}\n  identity = {\n${placeholders.join("\n")}\n  }\n}`,
            ),
        ),
  );
}

export function movesSection({ moveFrom = [] }: ResourceDefinition): string | false {
  const sources = moveFrom.map(
    ({ type, provider }) => `- ${code(type)}${provider ? ` of ${code(provider)}` : ""}`,
  );
  return (
    sources.length > 0 &&
    blocks("## Moving", "A `moved` block can bring objects here from:", sources.join("\n"))
  );
}

function signatureType(type: Type): string {
  if (typeof type === "string") return type;
  const [kind, inner] = type;
  return kind === "object" || kind === "tuple" ? kind : `${kind} of ${signatureType(inner)}`;
}

export function functionSections(
  { name, root, variadic, returns }: FunctionDefinition,
  provider: string,
): string {
  const fixed = entriesOf(root);
  const typed = ([name, attribute]: readonly [string, Attribute]): string =>
    `${name} ${signatureType(typeOf(attribute))}`;
  const parameters = [...fixed.map(typed), ...variadic.map((entry) => `${typed(entry)}...`)];
  const given = { readOnly: false, immutable: false };
  const returned = { readOnly: true, immutable: false };
  const lines = [...fixed, ...variadic].map(([name, attribute], index) => {
    const notes = [
      (attribute.nullable || attribute.optional) && "May be null.",
      index >= fixed.length && "May be given any number of times.",
    ];
    return [line(name, attribute, given), ...notes].filter(Boolean).join(" ").replace("-", "1.");
  });
  return blocks(
    "## Signature",
    fenced(
      "text",
      `provider::${provider}::${name}(${parameters.join(", ")}) ${signatureType(typeOf(returns))}`,
    ),
    lines.length > 0 && blocks("## Arguments", lines.join("\n")),
    ...nestedSections([...fixed, ...variadic], given),
    "## Result",
    line("result", returns, returned),
    ...nestedSections([["result", returns]], returned),
  );
}
