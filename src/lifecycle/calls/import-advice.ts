import { importForm, type ResourceDefinition } from "../../define/definitions.js";
import type { AlreadyExistsError } from "../../define/errors.js";
import { toHandler } from "../../schema/to-handler.js";
import type { Value } from "../../values/value.js";
import { complete } from "../reconcile/results.js";

/** Tells the user how to take over the object that a create found in its way. */
export function importAdvice(
  resource: ResourceDefinition,
  planned: Value,
  { options }: AlreadyExistsError,
): string {
  const { name, root } = resource;
  if (importForm(resource) === undefined)
    return `${name} cannot be imported. Remove the object, or configure another.`;
  const values = { ...(toHandler(root, complete(root, planned)) as object), ...options.identity };
  const id = options.importId ?? importIdOf(resource, values);
  const lead = options.uncertain ? "Apply again or, if it exists, import it" : "To manage it here, import it";
  if (id === undefined) return `${lead}. Its import ID has the form "${importForm(resource)}".`;
  // Terraform does not wrap an indented line, so the command can be copied.
  return `${lead}:\n  terraform import ${name}.<name> ${quoteForShell(id)}`;
}

/** Undefined if part of the identity is not known, or the ID has a form that is not made of it. */
function importIdOf(resource: ResourceDefinition, values: Record<string, unknown>): string | undefined {
  const { identity } = resource;
  if (identity.some((name) => values[name] === undefined)) return undefined;
  const form = identity.length === 1 ? identity.join() : (importForm(resource) ?? "");
  if (!form.match(/\w+/g)?.every((word) => identity.includes(word))) return undefined;
  return form.replace(/\w+/g, (name) => String(values[name]));
}

function quoteForShell(text: string): string {
  return /^\w[\w,.@:/-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
