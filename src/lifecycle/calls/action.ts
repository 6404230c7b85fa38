import type { ActionDefinition } from "../../define/definitions.js";
import { toHandler } from "../../schema/to-handler.js";
import type { Value } from "../../values/value.js";
import { type Call, type Outcome, runForDiagnostics } from "../runtime/call.js";
import { defer } from "../runtime/deferral.js";
import type { Session } from "../runtime/session.js";

export function planAction(
  session: Session,
  action: ActionDefinition,
  config: Value,
  deferralAllowed?: boolean,
): Promise<Outcome> {
  const { root, plan: handler } = action;
  const run = (call: Call): unknown => {
    call.watch(root, config);
    return (
      handler &&
      call.invoke({
        name: "plan",
        handler,
        client: "lazy",
        context: { config: toHandler(root, config ?? {}), defer },
      })
    );
  };
  return runForDiagnostics(session, action, run, deferralAllowed);
}

export function invokeAction(
  session: Session,
  action: ActionDefinition,
  config: Value,
  onProgress: (message: string) => void,
): Promise<Outcome> {
  const { root, invoke: handler } = action;
  return runForDiagnostics(session, action, (call) => {
    call.watch(root, config);
    const progress = (message: string): void => onProgress(call.mask(message));
    // An action without a config block is sent as null.
    const context = { config: toHandler(root, config ?? {}), progress };
    return call.invoke({ name: "invoke", handler, client: "ready", value: config, context });
  });
}
