import type { Handler, ListDefinition } from "../../define/definitions.js";
import { toHandler } from "../../schema/to-handler.js";
import { field, type Value } from "../../values/value.js";
import { identityOf } from "../reconcile/identity.js";
import { complete, refreshed, resultProblem, takeLearned, takeWhole } from "../reconcile/results.js";
import { type Outcome, runForDiagnostics } from "../runtime/call.js";
import type { Session } from "../runtime/session.js";

export interface ListRequest {
  readonly config: Value;
  readonly limit: number;
  /** Resolves to false once Terraform has stopped listening. */
  readonly found: (item: { name: string; state: Value }) => boolean | Promise<boolean>;
}

export function listResources(
  session: Session,
  definition: ListDefinition,
  { config, limit, found }: ListRequest,
): Promise<Outcome> {
  const { root, resource } = definition;
  return runForDiagnostics(session, definition, (call) => {
    call.watch(root, config);
    const report = resultProblem(call, definition, "list");
    const blank = complete(resource.root, takeLearned(resource.root, {}, report));
    const handler: Handler = async (context) => {
      let count = 0;
      for await (const item of definition.list(context) as AsyncIterable<{ name?: string; state: unknown }>) {
        // Spelled as an import would spell it, so that configuration generated from it plans no change.
        const state = refreshed(resource.root, blank, takeWhole(resource.root, item.state, report));
        if (identityOf(resource, state) === null) {
          report(resource.identity.slice(0, 1), "is part of the identity, but has no value");
        }
        if (call.failed) return;
        const name = item.name ?? resource.identity.map((part) => String(field(state, part))).join();
        if (!(await found({ name, state })) || ++count >= limit) return;
      }
    };
    return call.invoke({
      name: "list",
      handler,
      client: "ready",
      context: { config: toHandler(root, config ?? {}), limit },
    });
  });
}
