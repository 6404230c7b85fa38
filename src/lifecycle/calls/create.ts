import type { Path } from "../../values/path.js";
import { Unknown } from "../../values/unknown.js";
import type { Value } from "../../values/value.js";
import { missingIdentity } from "../reconcile/identity.js";
import { complete, describeMismatch, noValue, overlay } from "../reconcile/results.js";
import type { Steps } from "../runtime/operation.js";
import { type Change, Progress } from "./progress.js";

const taintAdvice =
  "The object exists and is in the state, where Terraform marks it tainted: the next apply would replace it. To keep it instead, run `terraform untaint` (or `tofu untaint`) with its address.";

export function create(change: Change): Steps<{ state: Value }> {
  const { resource, planned, privateState } = change;
  const { root } = resource;
  const progress = new Progress(change);
  const settled = (): ReturnType<typeof overlay> =>
    overlay(root, planned, progress.learned, { winner: "expected", refreshing: false });

  /** What a failed create leaves. State that cannot find its object would only mislead `read` and `delete`. */
  const salvage = (state: Value): { state: Value; advice: string } => {
    const missing = missingIdentity(resource, state);
    if (missing === undefined) return { state, advice: taintAdvice };
    return {
      state: null,
      advice: `The object exists, but is not in the state because the provider did not learn its ${missing}. Find it, and import or remove it before applying again.`,
    };
  };

  return {
    async run(operation) {
      privateState.imported = false;
      const report = await progress.run(operation, "create", resource.create);
      const { value, mismatches } = settled();
      // Failing here would taint an object that is sound, so the next refresh is left to show the difference.
      for (const mismatch of mismatches) {
        const { summary, detail, path } = describeMismatch(operation, root, mismatch);
        const outlook = "The planned value was saved, and the next plan will show the difference.";
        operation.diagnostics.push({
          severity: "warning",
          summary,
          detail: `${detail}\n\n${outlook}`,
          path,
          providerBug: true,
        });
      }
      const explained = (path: Path): boolean =>
        operation.diagnostics.some(
          (earlier) => earlier.path[0] === path[0] && (earlier.providerBug || earlier.severity === "error"),
        );
      const completed = complete(root, value, (path) => explained(path) || report(path, noValue));
      if (!operation.failed) return { state: completed };

      const { state, advice } = salvage(completed);
      operation.diagnostics.push({
        severity: "warning",
        summary: `${resource.name} was created`,
        detail: advice,
        path: [],
      });
      return { state };
    },
    otherwise(operation) {
      if (progress.learned === Unknown) return { state: null };
      const { state, advice } = salvage(complete(root, settled().value));
      operation.advice.push(advice);
      return { state };
    },
  };
}
