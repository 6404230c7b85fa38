import type { ResourceDefinition } from "../../define/definitions.js";
import type { Attribute } from "../../schema/attribute.js";
import { toHandler } from "../../schema/to-handler.js";
import { mapParts, partAt } from "../../schema/walk.js";
import type { Path, Report } from "../../values/path.js";
import type { Value } from "../../values/value.js";
import { sparingIdentity } from "../reconcile/identity.js";
import { refreshed, resultProblem, takeWhole } from "../reconcile/results.js";
import { type Outcome, runCall } from "../runtime/call.js";
import { defer } from "../runtime/deferral.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";

export interface ReadRequest {
  readonly state: Value;
  readonly private: Uint8Array | undefined;
  readonly deferralAllowed?: boolean | undefined;
}

/** Refreshes one object. Only a `read` that returns nothing removes it from the state. */
export async function readResource(
  session: Session,
  resource: ResourceDefinition,
  { state, deferralAllowed, ...request }: ReadRequest,
): Promise<{ state: Value; private: Uint8Array } & Outcome> {
  const { root, read: handler } = resource;
  const privateState = new PrivateData(request.private);
  session.refreshed = true;
  const outcome = await runCall<{ state: Value }>(session, resource, {
    deferralAllowed,
    async run(call) {
      if (state !== null) session.standIn.assertOwn(resource, privateState);
      if (!handler || state === null) return { state };
      // An import that is not read would be saved with nothing but its identity.
      if (resource.skipReadWhileUnknown && !privateState.imported && session.unknownSettings().length > 0) {
        const summary = `${resource.name} was not refreshed, because the provider's configuration is not known yet`;
        call.diagnostics.push({ severity: "warning", summary, detail: "", path: [] });
        return { state };
      }
      call.watch(root, state);
      const context = {
        state: toHandler(root, state),
        privateState,
        defer,
        importing: privateState.importing,
      };
      const result = await call.invoke({
        name: "read",
        handler,
        context,
        client: "ready",
        value: state,
      });
      if (result === undefined || result === null) return { state: null };

      const found = takeWhole(root, result, resultProblem(call, resource, "read"));
      if (call.failed) return { state };
      privateState.importing = false;
      const current = refreshed(root, state, sparingIdentity(resource, found));
      return {
        state: sparingFixed(root, state, current, resultProblem(call, resource, "read", "warning")),
      };
    },
    otherwise: () => ({ state }),
  });
  session.standIn.record(resource, privateState, outcome.state);
  return { ...outcome, private: privateState.bytes() };
}

/** No object can lose a value that it must have and cannot change, so a null there must not replace it. */
function sparingFixed(
  attribute: Attribute,
  state: Value,
  current: Value,
  report: Report,
  path: Path = [],
): Value {
  const { kind, replace, optional, computed } = attribute;
  if (current === null && state !== null && replace && !optional && !computed) {
    report(path, "has no value, so the stored one was kept. If it cannot be read, mark it unreadable()");
    return state;
  }
  if (kind !== "object") return current;
  return mapParts(attribute, current, (child, part, name) =>
    sparingFixed(child, partAt(state, name), part, report, [...path, name]),
  );
}
