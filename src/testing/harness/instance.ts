// One resource instance, taken through the calls that Terraform would make for it.
import type { ResourceDefinition } from "../../define/definitions.js";
import { applyResource } from "../../lifecycle/calls/apply.js";
import { importResource } from "../../lifecycle/calls/import.js";
import { type MoveRequest, moveResource } from "../../lifecycle/calls/move.js";
import { planResource } from "../../lifecycle/calls/plan.js";
import { readResource } from "../../lifecycle/calls/read.js";
import { upgradeState } from "../../lifecycle/calls/upgrade.js";
import type { Outcome } from "../../lifecycle/runtime/call.js";
import { hasError } from "../../lifecycle/runtime/diagnostics.js";
import type { Session } from "../../lifecycle/runtime/session.js";
import { typeOf } from "../../schema/attribute.js";
import { identical } from "../../values/fingerprint.js";
import { formatPath, type Path } from "../../values/path.js";
import { hasUnknown, type Value } from "../../values/value.js";
import { checkKept, checkPlan, differences } from "./core-rules.js";
import { configured, type Runner, transmit, violation, violationOf } from "./run.js";

export type Action = "create" | "update" | "replace" | "none";

/** What Terraform keeps of an instance. */
export interface Stored {
  readonly state: Value;
  readonly private: Uint8Array | undefined;
}

export interface Change {
  readonly action: Action;
  readonly before: Stored;
  readonly config: Value;
  readonly planned: Value;
  readonly private: Uint8Array;
  readonly replace: readonly Path[];
}

const absent: Stored = { state: null, private: undefined };

const storedJson = (attributes: unknown): Uint8Array =>
  Buffer.from(typeof attributes === "string" ? attributes : JSON.stringify(attributes));

export class Instance {
  stored: Stored = absent;
  tainted = false;
  /** The configuration of the last apply. */
  applied: unknown;

  constructor(
    readonly runner: Runner,
    readonly resource: ResourceDefinition,
  ) {}

  plan(config: unknown): Promise<Change> {
    return this.runner.phase(async (session) => {
      const checked = await this.runner.check(session, this.resource, config);
      const before = await this.read(session, this.stored);
      const change = await this.planFrom(session, this.tainted ? absent : before, checked);
      if (before.state === null || !(this.tainted || change.action === "replace")) return change;
      // Terraform plans a replacement a second time, as the creation of a new object, with the first plan's private state.
      const creation = this.tainted
        ? change
        : await this.planFrom(session, { state: null, private: change.private }, checked);
      return { ...creation, action: "replace", before, replace: change.replace };
    });
  }

  async apply(config: unknown, atPlan: unknown = config): Promise<Action> {
    if (hasUnknown(configured(this.resource.root, config ?? {}))) {
      throw new Error("Terraform knows every value at apply. Give Unknown to plan, or in the option atPlan.");
    }
    const change = await this.plan(atPlan);
    this.applied = config;
    this.store(change.before);
    if (change.action !== "none") {
      await this.runner.phase((session) => this.carryOut(session, change, config));
    }
    const { action, before, planned } = await this.plan(config);
    if (action === "none") return change.action;
    const paths = differences(this.resource.root, before.state, planned).map(formatPath);
    return violation(
      `The plan after apply is not empty. It would ${action} ${this.resource.name}${before.state === null ? "" : `, changing ${paths.join(", ")}`}.`,
    );
  }

  async refresh(): Promise<void> {
    this.store(await this.runner.phase((session) => this.read(session, this.stored)));
  }

  /** Imports by ID, or by `identity` if that is not null. */
  import(id: string, identity: Value = null): Promise<void> {
    return this.takeOver(
      (session) => importResource(session, this.resource, { id, identity }),
      `Cannot import non-existent remote object "${id}".`,
    );
  }

  moveFrom(attributes: unknown, source: Pick<MoveRequest, "provider" | "type" | "version">): Promise<void> {
    const request = { ...source, json: storedJson(attributes), private: undefined };
    return this.takeOver(
      (session) => moveResource(session, this.resource, request),
      `After the move from ${source.type}, read of ${this.resource.name} finds no object, so Terraform would create one.`,
    );
  }

  /** Another instance with this stored state, through which an object can be read without changing this one. */
  twin(stored: Stored = absent): Instance {
    return Object.assign(new Instance(this.runner, this.resource), { stored });
  }

  async destroy(): Promise<void> {
    const change = await this.runner.phase(async (session) => {
      this.store(await this.read(session, this.stored));
      return this.stored.state === null ? undefined : this.planFrom(session, this.stored, null);
    });
    if (change) await this.runner.phase((session) => this.remove(session, change.private));
  }

  restore(attributes: unknown, version = this.resource.version): Promise<void> {
    const json = storedJson(attributes);
    return this.runner.phase(async (session) => {
      const { value } = this.runner.accept(await upgradeState(session, this.resource, { version, json }));
      this.stored = { state: value, private: undefined };
      this.tainted = false;
    });
  }

  private takeOver(find: (session: Session) => Promise<Stored & Outcome>, ifGone: string): Promise<void> {
    return this.runner.phase(async (session) => {
      const found = await this.read(session, this.runner.accept(await find(session)));
      if (found.state === null) throw new Error(ifGone);
      this.stored = found;
      this.tainted = false;
    });
  }

  private store(stored: Stored): void {
    if (hasUnknown(stored.state)) {
      violation("Provider returned invalid result object: it holds an unknown value.");
    }
    this.stored =
      stored.state === null
        ? absent
        : { state: transmit(this.resource.root, stored.state), private: stored.private };
    this.tainted &&= stored.state !== null;
  }

  private async read(session: Session, stored: Stored): Promise<Stored> {
    if (stored.state === null) return absent;
    const found = this.runner.accept(await readResource(session, this.resource, stored));
    return found.state === null
      ? absent
      : { state: transmit(this.resource.root, found.state), private: found.private };
  }

  private async planFrom(session: Session, before: Stored, config: Value): Promise<Change> {
    const { root } = this.resource;
    const prior = before.state;
    const result = this.runner.accept(
      await planResource(session, this.resource, { config, prior, private: before.private }),
    );
    const planned = transmit(root, result.planned);
    if (config !== null) {
      checkPlan(root, { config, prior, planned }, [], violationOf("Provider produced invalid plan"));
    }
    const unchanged = identical(planned, prior, typeOf(root));
    const action =
      prior === null ? "create" : unchanged ? "none" : result.replace.length > 0 ? "replace" : "update";
    return { action, before, config, planned, private: result.private, replace: result.replace };
  }

  /** Applies a planned change, in the session of the apply. */
  async carryOut(session: Session, first: Change, config: unknown): Promise<void> {
    const { root } = this.resource;
    const checked = await this.runner.check(session, this.resource, config);
    // The private state is the plan's, so that of a tainted object does not reach its delete.
    if (first.action === "replace") await this.remove(session, first.private);
    const final = await this.planFrom(session, this.stored, checked);
    if (final.action === "replace") {
      violation("Provider produced inconsistent final plan: an update became a replacement.");
    }
    checkKept(
      root,
      first.planned,
      final.planned,
      [],
      violationOf("Provider produced inconsistent final plan"),
    );
    if (final.action === "none") return;

    const prior = this.stored.state;
    const result = await applyResource(session, this.resource, { ...final, prior });
    this.tainted = prior === null && hasError(result.diagnostics);
    this.store(result);
    this.runner.accept(result);
    checkKept(
      root,
      final.planned,
      this.stored.state,
      [],
      violationOf("Provider produced inconsistent result after apply"),
    );
  }

  /** Deletes the object, in the session of the apply. */
  async remove(session: Session, privateState: Uint8Array | undefined): Promise<void> {
    const request = { prior: this.stored.state, planned: null, config: null, private: privateState };
    const result = await applyResource(session, this.resource, request);
    this.store(result);
    this.runner.accept(result);
  }
}
