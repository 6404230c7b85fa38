import type { Handler, ResourceDefinition } from "../../define/definitions.js";
import type { Attribute } from "../../schema/attribute.js";
import { toHandler } from "../../schema/to-handler.js";
import { mapParts, partAt } from "../../schema/walk.js";
import type { Report } from "../../values/path.js";
import { Unknown } from "../../values/unknown.js";
import { isFields, type Value } from "../../values/value.js";
import { withWriteOnly } from "../planning/write-only.js";
import { sparingIdentity } from "../reconcile/identity.js";
import { complete, resultProblem, takeLearned } from "../reconcile/results.js";
import { type Call, defaultGrace } from "../runtime/call.js";
import type { PrivateData } from "../runtime/private-state.js";

export interface Change {
  readonly resource: ResourceDefinition;
  /** Null to create. */
  readonly prior: Value;
  /** Null to delete. */
  readonly planned: Value;
  readonly config: Value;
  readonly privateState: PrivateData;
}

/** One kind of change: a create, an update or a delete. */
export interface ChangeSteps {
  run(call: Call): Promise<{ state: Value }>;
  /** The state to save when `run` has thrown. */
  left(): Value;
  /** What to add to the error then. */
  advice?(): string[];
}

/** A create that has recorded nothing may have a request under way, and is worth waiting for. */
const graceBeforeCheckpoint = 30_000;

/** What a `create` or `update` handler has said so far, through checkpoints and its result. */
export class Progress {
  /** Unknown until it has said anything. */
  learned: Value = Unknown;

  constructor(private readonly change: Change) {}

  /** Runs the handler, with `extra` in its context. Gives the way to report further faults of the result. */
  async run(call: Call, name: "create" | "update", handler: Handler, extra: object = {}): Promise<Report> {
    const { resource, config, planned, prior, privateState } = this.change;
    const { root } = resource;
    const report = resultProblem(call, resource, name);
    const record = (result: unknown): void => {
      // Taking the result in can throw, and the object exists all the same.
      if (this.learned === Unknown) this.learned = takeLearned(root, {}, report);
      const said = sparingIdentity(resource, takeLearned(root, result, report));
      call.watch(root, said);
      this.learned = merge(root, this.learned, said);
    };
    const context = {
      plan: toHandler(root, withWriteOnly(root, complete(root, planned), config)),
      config: toHandler(root, config),
      state: toHandler(root, prior),
      privateState,
      checkpoint: record,
      ...extra,
    };
    const unrecorded = (): boolean => prior === null && this.learned === Unknown;
    const result = await call.invoke({
      name,
      handler,
      context,
      client: "ready",
      value: planned,
      grace: () => (unrecorded() ? graceBeforeCheckpoint : defaultGrace),
      ifCutShort: () =>
        unrecorded()
          ? "The object may have been made. Look for it, and import or remove it before applying again."
          : undefined,
    });
    record(result);
    return report;
  }
}

function merge(attribute: Attribute, earlier: Value, later: Value): Value {
  if (later === Unknown) return earlier;
  if (attribute.kind !== "object" || !isFields(earlier)) return later;
  return mapParts(attribute, later, (child, part, name) => merge(child, partAt(earlier, name), part));
}
