import type { Path } from "../../values/path.js";
import { Unknown } from "../../values/unknown.js";
import type { Value } from "../../values/value.js";
import { missingIdentity } from "../reconcile/identity.js";
import { complete, describeMismatch, noValue, overlay } from "../reconcile/results.js";
import { type Change, type ChangeSteps, Progress } from "./progress.js";

const taintAdvice =
  "The object exists and is in the state, where Terraform marks it tainted: the next apply would replace it. To keep it instead, run `terraform untaint` (or `tofu untaint`) with its address.";

/** Runs `create`. Whatever it has checkpointed is saved even if it then fails, so that nothing is orphaned. */
export function create(change: Change): ChangeSteps {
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

  const salvaged = (): ReturnType<typeof salvage> | undefined =>
    progress.learned === Unknown ? undefined : salvage(complete(root, settled().value));

  return {
    async run(call) {
      privateState.imported = false;
      privateState.importing = false;
      const report = await progress.run(call, "create", resource.create);
      const { value, mismatches } = settled();
      // Failing here would taint an object that is sound, so the next refresh is left to show the difference.
      for (const mismatch of mismatches) {
        const { summary, detail, path } = describeMismatch(call, root, mismatch);
        const outlook = "The planned value was saved, and the next plan will show the difference.";
        call.diagnostics.push({
          severity: "warning",
          summary,
          detail: `${detail}\n\n${outlook}`,
          path,
          providerBug: true,
        });
      }
      const explained = (path: Path): boolean =>
        call.diagnostics.some(
          (earlier) => earlier.path[0] === path[0] && (earlier.providerBug || earlier.severity === "error"),
        );
      const completed = complete(root, value, (path) => explained(path) || report(path, noValue));
      if (!call.failed) return { state: completed };

      const { state, advice } = salvage(completed);
      call.diagnostics.push({
        severity: "warning",
        summary: `${resource.name} was created`,
        detail: advice,
        path: [],
      });
      return { state };
    },
    left: () => salvaged()?.state ?? null,
    advice: () => [salvaged()?.advice ?? []].flat(),
  };
}
