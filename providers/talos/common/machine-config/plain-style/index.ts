// The spelling of `patch_config` and `talos_gen_config`, which stays close to what the user wrote. Their text
// is often user data, where one changed byte replaces a machine, so it stays what release 0.1.0 gave.
import { readAs, readDocument, writeMapping } from "../conform.js";
import { resolve } from "../plain-scalars.js";
import type { Style } from "../style.js";
import { Bare, type Mapping, mapScalars, mapValues, type Tree } from "../tree.js";
import { mergingShape, spellingShape } from "./shapes.js";

export { printPlain } from "./print.js";

export const plainStyle: Style = {
  read(document) {
    // Talos's own shapes decide what is refused.
    readDocument(document);
    const read = readAs(document, spellingShape(document));
    return document.kind === undefined ? mapValues(read, (value) => mapScalars(value, typed)) : read;
  },
  merging: mergingShape,
  write: (config) => config.map((document): Mapping => writeMapping(document, spellingShape(document))),
  respellsEdits: false,
};

/** An unquoted scalar of an embedded object takes its own type, except that a date stays text. */
function typed(scalar: Tree): Tree {
  if (!(scalar instanceof Bare)) return scalar;
  const { type, value } = resolve(scalar.source);
  return type === "timestamp" ? scalar.source : value;
}
