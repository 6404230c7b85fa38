import { toHandler } from "../../schema/to-handler.js";
import { claimOf } from "../planning/keys.js";
import type { Change, ChangeSteps } from "./progress.js";

/** Runs `delete`, unless this apply has given the same object to another resource, or has failed to. */
export function remove({ resource, prior, privateState }: Change): ChangeSteps {
  const { root, delete: handler } = resource;
  return {
    async run(call) {
      if (!handler || prior === null) return { state: null };
      const claim = claimOf(resource, prior);
      if (claim !== undefined && call.session.claims.apply.kept.has(claim)) {
        call.diagnostics.push({
          severity: "warning",
          summary: `${resource.name} left the state, but its object was kept`,
          detail:
            "This apply has just made another resource manage the same object, and deleting it would undo that.",
          path: [],
        });
        return { state: null };
      }
      if (claim !== undefined && call.session.claims.apply.refused.has(claim)) {
        throw new Error(
          `${resource.name} was not destroyed, because another address is to have its object.\n` +
            "That address's create has failed, so nothing would be left. If the resource was renamed, or its key changed, add a `moved` block. To make the object anew, destroy this address first with -target.",
        );
      }
      const context = { state: toHandler(root, prior), privateState };
      await call.invoke({ name: "delete", handler, context, client: "ready", value: prior });
      return { state: null };
    },
    left: () => prior,
  };
}
