import type { DataSourceDefinition, Definition, Handler } from "../../define/definitions.js";
import { withDefaults } from "../../schema/defaults.js";
import { toHandler } from "../../schema/to-handler.js";
import type { Value } from "../../values/value.js";
import { configAgainstState } from "../planning/changes.js";
import { propose } from "../planning/propose.js";
import { complete, noValue, overlay, resultProblem, takeLearned } from "../reconcile/results.js";
import type { Settlement } from "../reconcile/settle.js";
import { type Outcome, runCall } from "../runtime/call.js";
import { defer } from "../runtime/deferral.js";
import type { Session } from "../runtime/session.js";

export interface ConfigRequest {
  readonly config: Value;
  readonly deferralAllowed?: boolean | undefined;
}

interface Source {
  readonly name: string;
  readonly handler: Handler;
  readonly winner: Settlement["winner"];
  readonly context?: object;
}

/** Runs a handler that is given a configuration, and lays the computed values that it returns over that. */
export function computeValues(
  session: Session,
  definition: Definition,
  { config, deferralAllowed }: ConfigRequest,
  { name, handler, winner, context }: Source,
): Promise<{ value: Value } & Outcome> {
  const { root } = definition;
  const expected = propose(root, withDefaults(root, config), undefined, undefined, {
    changing: true,
    how: configAgainstState(false),
  });
  return runCall<{ value: Value }>(session, definition, {
    deferralAllowed,
    async run(call) {
      call.watch(root, config);
      const result = await call.invoke({
        name,
        handler,
        client: "ready",
        value: config,
        context: { ...context, config: toHandler(root, config), defer },
      });
      const report = resultProblem(call, definition, name);
      const learned = takeLearned(root, result, report);
      call.watch(root, learned);
      const mistyped = call.failed;
      return {
        value: complete(
          root,
          overlay(root, expected, learned, { winner, refreshing: false }).value,
          (path) => mistyped || report(path, noValue),
        ),
      };
    },
    otherwise: () => ({ value: expected }),
  });
}

export function readDataSource(
  session: Session,
  source: DataSourceDefinition,
  request: ConfigRequest,
): Promise<{ value: Value } & Outcome> {
  return computeValues(session, source, request, { name: "read", handler: source.read, winner: "reported" });
}
