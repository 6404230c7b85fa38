// Changes that are refused outright, where a replacement would destroy too much.
import { type Attribute, entriesOf, holdsImmutable } from "../../schema/attribute.js";
import { withDefaults } from "../../schema/defaults.js";
import { partAt } from "../../schema/walk.js";
import { formatPath, type Path } from "../../values/path.js";
import { Unknown } from "../../values/unknown.js";
import { bare, type Value } from "../../values/value.js";
import { equivalent } from "../reconcile/compare.js";
import type { Comparison } from "../reconcile/comparison.js";
import { showValue } from "../reconcile/results.js";
import type { Call } from "../runtime/call.js";
import { configAgainstState } from "./changes.js";

/** Reports each `immutable()` attribute that the configuration changes. An unknown passes until it is known. */
export function refuseImmutableChanges(
  call: Call,
  root: Attribute,
  { config, prior, imported }: { config: Value; prior: Value; imported: boolean },
): void {
  const usual = configAgainstState(imported);
  const how: Comparison = {
    ...usual,
    left: (part, value) => value === Unknown || usual.left(part, value),
    // An import learns no unreadable value, even one that a create would have computed.
    right: (part, value) => usual.right(part, value) || (imported && part.unreadable && value === null),
  };

  function visit(attribute: Attribute, wanted: Value, stored: Value, path: Path): void {
    if (!holdsImmutable(attribute) || equivalent(attribute, wanted, stored, how)) return;
    if (!attribute.immutable) {
      for (const [name, child] of entriesOf(attribute)) {
        visit(child, partAt(wanted, name), partAt(stored, name), [...path, name]);
      }
    } else if (!isHarmless(attribute, bare(wanted), bare(stored))) {
      const values = `It is ${showValue(call, root, path, stored)}, and the configuration has ${showValue(call, root, path, wanted)}.`;
      call.diagnostics.push({
        severity: "error",
        summary: `${formatPath(path)} cannot be changed after creation`,
        detail: `${values} Change it back, or, to destroy the object and make another, run \`terraform taint\` with its address first.`,
        path,
      });
    }
  }
  visit(root, withDefaults(root, config), withDefaults(root, prior), []);
}

/** A switch that is unset is off. A secret that cannot be read may come and go, as when it becomes write-only. */
function isHarmless({ unreadable, sensitive }: Attribute, wanted: Value, stored: Value): boolean {
  return (wanted === null || stored === null) && ((unreadable && sensitive) || (wanted ?? stored) === false);
}
