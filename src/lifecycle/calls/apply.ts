import type { ResourceDefinition } from "../../define/definitions.js";
import { toHandler } from "../../schema/to-handler.js";
import type { Value } from "../../values/value.js";
import { type Outcome, operate, type Steps } from "../runtime/operation.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";
import { create } from "./create.js";
import type { Change } from "./progress.js";
import { update } from "./update.js";

export interface ApplyRequest extends Pick<Change, "prior" | "planned" | "config"> {
  readonly private: Uint8Array | undefined;
}

export async function applyResource(
  session: Session,
  resource: ResourceDefinition,
  request: ApplyRequest,
): Promise<Outcome & { state: Value; private: Uint8Array }> {
  const privateState = new PrivateData(request.private);
  const steps = request.planned === null ? remove : request.prior === null ? create : update;
  const outcome = await operate(session, resource, steps({ ...request, resource, privateState }));
  return { ...outcome, private: privateState.bytes() };
}

function remove({ resource, prior, privateState }: Change): Steps<{ state: Value }> {
  const { root, delete: handler } = resource;
  return {
    async run(operation) {
      if (!handler || prior === null) return { state: null };
      operation.watch(root, prior);
      const context = { state: toHandler(root, prior), privateState };
      await operation.invoke({ name: "delete", handler, context, client: "ready", value: prior });
      return { state: null };
    },
    otherwise: () => ({ state: prior }),
  };
}
