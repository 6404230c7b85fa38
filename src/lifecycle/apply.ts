import type { Handler, ResourceDefinition } from "../define/definitions.js";
import type { Attribute } from "../schema/attribute.js";
import { toHandler } from "../schema/to-handler.js";
import type { Path, Report } from "../values/path.js";
import { mapRecord } from "../values/record.js";
import { Unknown } from "../values/unknown.js";
import { field, isFields, type Value } from "../values/value.js";
import { planAgainstState } from "./changes.js";
import { equivalent } from "./compare.js";
import { defaultGrace, type Operation, type Outcome, operate, type Steps } from "./operation.js";
import { PrivateData } from "./private-state.js";
import {
  complete,
  describeMismatch,
  noValue,
  overlay,
  refreshed,
  resultProblem,
  takeLearned,
} from "./results.js";
import type { Session } from "./session.js";
import { withWriteOnly } from "./write-only.js";

export interface ApplyRequest {
  /** Null to create. */
  readonly prior: Value;
  /** Null to delete. */
  readonly planned: Value;
  readonly config: Value;
  readonly private: Uint8Array | undefined;
}

interface Applied {
  readonly state: Value;
}

/** A create that has recorded nothing may have a request under way, and is worth waiting for. */
const graceBeforeCheckpoint = 30_000;

const taintAdvice =
  "The object exists and is in the state, where Terraform marks it tainted: the next apply would replace it. To keep it instead, run `terraform untaint` (or `tofu untaint`) with its address.";

export async function applyResource(
  session: Session,
  resource: ResourceDefinition,
  request: ApplyRequest,
): Promise<Applied & Outcome & { private: Uint8Array }> {
  const privateState = new PrivateData(request.private);
  const steps = request.planned === null ? remove : request.prior === null ? create : update;
  const outcome = await operate(session, resource, steps(resource, request, privateState));
  return { ...outcome, private: privateState.bytes() };
}

/** What a `create` or `update` handler has said so far, through checkpoints and its result. */
class Progress {
  learned: Value = Unknown;

  constructor(
    private readonly resource: ResourceDefinition,
    private readonly request: ApplyRequest,
    private readonly privateState: PrivateData,
  ) {}

  async run(operation: Operation, name: "create" | "update", handler: Handler): Promise<Report> {
    const { root } = this.resource;
    const { config, planned, prior } = this.request;
    operation.watch(root, config, prior);
    const report = resultProblem(operation, this.resource, name);
    const record = (result: unknown): void => {
      const before = this.learned;
      // Taking the result in can throw, and the object exists all the same.
      if (before === Unknown) this.learned = takeLearned(root, {}, report);
      const said = takeLearned(root, result, report);
      operation.watch(root, said);
      if (isFields(said))
        this.learned = mapRecord(said, (value, key) => (value === Unknown ? field(before, key) : value));
    };
    const context = {
      plan: toHandler(root, withWriteOnly(root, complete(root, planned), config)),
      config: toHandler(root, config),
      state: toHandler(root, prior),
      privateState: this.privateState,
      checkpoint: record,
    };
    const grace = (): number =>
      prior === null && this.learned === Unknown ? graceBeforeCheckpoint : defaultGrace;
    record(await operation.invoke({ name, handler, context, client: "ready", value: planned, grace }));
    return report;
  }
}

function create(
  resource: ResourceDefinition,
  request: ApplyRequest,
  privateState: PrivateData,
): Steps<Applied> {
  const { root } = resource;
  const progress = new Progress(resource, request, privateState);
  const settled = (): ReturnType<typeof overlay> =>
    overlay(root, request.planned, progress.learned, { winner: "expected", refreshing: false });
  return {
    async run(operation) {
      privateState.imported = false;
      const report = await progress.run(operation, "create", resource.create);
      const { value, mismatches } = settled();
      // Failing here would taint an object that is sound, so the next refresh is left to show the difference.
      for (const mismatch of mismatches) {
        const { detail, ...rest } = describeMismatch(operation, root, mismatch);
        const outlook = "The planned value was saved, and the next plan will show the difference.";
        operation.diagnostics.push({
          ...rest,
          severity: "warning",
          detail: `${detail}\n\n${outlook}`,
          providerBug: true,
        });
      }
      const explained = (path: Path): boolean =>
        operation.diagnostics.some(
          (earlier) => earlier.path[0] === path[0] && (earlier.providerBug || earlier.severity === "error"),
        );
      const state = complete(root, value, (path) => explained(path) || report(path, noValue));
      if (operation.failed) {
        operation.diagnostics.push({
          severity: "warning",
          summary: `${resource.name} was created`,
          detail: taintAdvice,
          path: [],
        });
      }
      return { state };
    },
    otherwise(operation) {
      if (progress.learned === Unknown) return { state: null };
      operation.advice.push(taintAdvice);
      return { state: complete(root, settled().value) };
    },
  };
}

function update(
  resource: ResourceDefinition,
  request: ApplyRequest,
  privateState: PrivateData,
): Steps<Applied> {
  const { root, update: handler } = resource;
  const { planned, prior } = request;
  const progress = new Progress(resource, request, privateState);
  return {
    async run(operation) {
      const how = { ...planAgainstState(privateState.imported), presenceCounts: !privateState.imported };
      if (!handler || equivalent(root, planned, prior, how)) {
        privateState.imported = false;
        return { state: complete(root, planned) };
      }
      const report = await progress.run(operation, "update", handler);
      privateState.imported = false;
      const { value, mismatches } = overlay(root, planned, progress.learned, {
        winner: "reported",
        refreshing: false,
      });
      for (const mismatch of mismatches) {
        const { detail, ...rest } = describeMismatch(operation, root, mismatch);
        operation.diagnostics.push({
          ...rest,
          severity: "error",
          detail: `${detail}\n\nThe actual value was saved.`,
        });
      }
      // A stable attribute is unknown only because it had no value before, and the update owes it none.
      const missing = (path: Path, { stable }: Attribute): unknown =>
        (stable && path.length === 1) || mismatches.length > 0 || report(path, noValue);
      return { state: complete(root, value, missing) };
    },
    // Saving the plan would record changes that never happened.
    otherwise: () => ({
      state: refreshed(root, prior, progress.learned),
    }),
  };
}

function remove(
  resource: ResourceDefinition,
  { prior }: ApplyRequest,
  privateState: PrivateData,
): Steps<Applied> {
  const { root, delete: handler } = resource;
  return {
    async run(operation) {
      operation.watch(root, prior);
      const context = { state: toHandler(root, prior), privateState };
      if (handler && prior !== null)
        await operation.invoke({ name: "delete", handler, context, client: "ready", value: prior });
      return { state: null };
    },
    otherwise: () => ({ state: prior }),
  };
}
