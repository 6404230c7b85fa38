// Tells whether a bundle is prepared for a module that fails to load, as it is for an optional one.
import { basename, dirname } from "node:path";
import type { AnyNode } from "acorn";
import { ancestor } from "acorn-walk";
import type { Files } from "../files.js";
import { modulesFolder } from "../layout.js";
import { isInTry, parseModule } from "./needs.js";
import { nameOf } from "./paths.js";

/** Whether the last of these nodes is part of a promise whose rejection is handled. */
function isCaught(ancestors: readonly AnyNode[]): boolean {
  return ancestors.some(
    (outer, index) =>
      outer.type === "CallExpression" &&
      outer.callee === ancestors[index + 1] &&
      (nameOf(outer.callee) === "catch" || (nameOf(outer.callee) === "then" && outer.arguments.length > 1)),
  );
}

/** Whether a text names a module anywhere but inside `try` or before `.catch()`. */
function loadsUnguarded(text: string, specifier: string): boolean {
  if (!text.includes(specifier)) return false;
  let found = false;
  ancestor(parseModule(text), {
    Literal({ value }, _state, ancestors) {
      found ||= value === specifier && !isInTry(ancestors) && !isCaught(ancestors);
    },
  });
  return found;
}

/** Whether every way from the start of a bundle to a chunk or a package catches its failure. */
export function isOptional(files: Files, specifier: string): boolean {
  const code = [...files].filter(
    ([path]) => [".", modulesFolder].includes(dirname(path)) && /\.c?js$/.test(path),
  );
  const reached = new Set([specifier.startsWith(".") ? `./${basename(specifier)}` : specifier]);
  for (const wanted of reached) {
    for (const [path, contents] of code) {
      if (!loadsUnguarded(Buffer.from(contents).toString(), wanted)) continue;
      if (!basename(path).startsWith("chunk-")) return false;
      reached.add(`./${basename(path)}`);
    }
  }
  return true;
}
