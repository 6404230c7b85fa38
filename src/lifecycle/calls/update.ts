import type { Attribute } from "../../schema/attribute.js";
import { mapParts, partAt } from "../../schema/walk.js";
import type { Path } from "../../values/path.js";
import { Unknown } from "../../values/unknown.js";
import { bare, isFields, type Value } from "../../values/value.js";
import { isChanged, needsUpdate } from "../planning/updates.js";
import { complete, describeMismatch, noValue, overlay, refreshed } from "../reconcile/results.js";
import { type Change, type ChangeSteps, Progress } from "./progress.js";

/** Runs `update`, unless the change only rewrites state. */
export function update(change: Change): ChangeSteps {
  const { resource, config, planned, prior, privateState } = change;
  const { root, update: handler } = resource;
  const progress = new Progress(change);
  return {
    async run(call) {
      const { imported } = privateState;
      if (!handler || !needsUpdate(root, { config, planned, prior, imported })) {
        privateState.imported = false;
        return { state: complete(root, planned) };
      }
      const changed = (...names: string[]): boolean =>
        names.some((name) => isChanged(root, name, { planned, prior, imported }));
      const report = await progress.run(call, "update", handler, { changed });
      privateState.imported = false;
      const { value, mismatches } = overlay(root, planned, progress.learned, {
        winner: "reported",
        refreshing: false,
      });
      for (const mismatch of mismatches) {
        const { summary, detail, path } = describeMismatch(call, root, mismatch);
        call.diagnostics.push({
          severity: "error",
          summary,
          detail: `${detail}\n\nThe actual value was saved.`,
          path,
        });
      }
      // A stable attribute is unknown only because it had no value before, and the update owes it none.
      const missing = (path: Path, { stable }: Attribute): unknown =>
        (stable && path.length === 1) || mismatches.length > 0 || report(path, noValue);
      return { state: complete(root, withKept(root, value, prior), missing) };
    },
    // Saving the plan would record changes that never happened.
    left: () => refreshed(root, prior, progress.learned),
  };
}

/** Gives each `keepIfOmitted()` attribute that the update did not report its stored value. */
function withKept(attribute: Attribute, value: Value, prior: Value): Value {
  if (attribute.keepIfOmitted && bare(value) === Unknown && prior !== null) return prior;
  if (!isFields(value)) return value;
  return mapParts(attribute, value, (child, part, name) => withKept(child, part, partAt(prior, name)));
}
