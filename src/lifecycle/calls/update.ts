import type { Attribute } from "../../schema/attribute.js";
import type { Path } from "../../values/path.js";
import type { Value } from "../../values/value.js";
import { planAgainstState } from "../planning/changes.js";
import { equivalent } from "../reconcile/compare.js";
import { complete, describeMismatch, noValue, overlay, refreshed } from "../reconcile/results.js";
import type { Steps } from "../runtime/operation.js";
import { type Change, Progress } from "./progress.js";

export function update(change: Change): Steps<{ state: Value }> {
  const { resource, planned, prior, privateState } = change;
  const { root, update: handler } = resource;
  const progress = new Progress(change);
  return {
    async run(operation) {
      const how = { ...planAgainstState(privateState.imported), presenceCounts: !privateState.imported };
      if (!handler || equivalent(root, planned, prior, how)) {
        privateState.imported = false;
        return { state: complete(root, planned) };
      }
      const report = await progress.run(operation, "update", handler);
      privateState.imported = false;
      const { value, mismatches } = overlay(root, planned, progress.learned, {
        winner: "reported",
        refreshing: false,
      });
      for (const mismatch of mismatches) {
        const { summary, detail, path } = describeMismatch(operation, root, mismatch);
        operation.diagnostics.push({
          severity: "error",
          summary,
          detail: `${detail}\n\nThe actual value was saved.`,
          path,
        });
      }
      // A stable attribute is unknown only because it had no value before, and the update owes it none.
      const missing = (path: Path, { stable }: Attribute): unknown =>
        (stable && path.length === 1) || mismatches.length > 0 || report(path, noValue);
      return { state: complete(root, value, missing) };
    },
    // Saving the plan would record changes that never happened.
    otherwise: () => ({ state: refreshed(root, prior, progress.learned) }),
  };
}
