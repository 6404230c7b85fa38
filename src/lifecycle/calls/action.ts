import type { ActionDefinition } from "../../define/definitions.js";
import { toHandler } from "../../schema/to-handler.js";
import type { Value } from "../../values/value.js";
import { defer } from "../runtime/deferral.js";
import { attempt, type Operation, type Outcome } from "../runtime/operation.js";
import type { Session } from "../runtime/session.js";

export function planAction(
  session: Session,
  action: ActionDefinition,
  config: Value,
  deferralAllowed?: boolean,
): Promise<Outcome> {
  const { root, plan: handler } = action;
  const run = (operation: Operation): unknown => {
    operation.watch(root, config);
    return (
      handler &&
      operation.invoke({
        name: "plan",
        handler,
        client: "lazy",
        context: { config: toHandler(root, config ?? {}), defer },
      })
    );
  };
  return attempt(session, action, run, deferralAllowed);
}

export function invokeAction(
  session: Session,
  action: ActionDefinition,
  config: Value,
  onProgress: (message: string) => void,
): Promise<Outcome> {
  const { root, invoke: handler } = action;
  return attempt(session, action, (operation) => {
    operation.watch(root, config);
    const progress = (message: string): void => onProgress(operation.mask(message));
    // An action without a config block is sent as null.
    const context = { config: toHandler(root, config ?? {}), progress };
    return operation.invoke({ name: "invoke", handler, client: "ready", value: config, context });
  });
}
