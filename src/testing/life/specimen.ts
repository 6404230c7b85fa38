import { messageOf } from "../../async/message.js";
import { identityOf } from "../../lifecycle/reconcile/identity.js";
import { toHandler } from "../../schema/to-handler.js";
import { field, type Value } from "../../values/value.js";
import { Instance } from "../harness/instance.js";
import { configured, findMember, type Runner } from "../harness/run.js";
import { type Finding, findingsOf, misfitOf } from "./findings.js";
import type { Life, Values } from "./life.js";

/** One object under test, which is compared with the service after each apply. */
export class Specimen {
  readonly instance: Instance;
  readonly findings: Finding[] = [];
  /** What it was last given, but with the service's values where the two disagree. */
  config: Values = {};
  #found: Value = null;

  constructor(
    runner: Runner,
    readonly life: Life,
  ) {
    this.instance = new Instance(runner, findMember(runner.plugin, life.resource));
  }

  /** What the service has, as plain data. */
  get found(): Values {
    return (toHandler(this.instance.resource.root, this.#found) ?? {}) as Values;
  }

  get importId(): string | undefined {
    return this.life.importId?.map((name) => field(this.instance.stored.state, name)).join();
  }

  /** Gives whether the service agreed. A failure that is no disagreement is thrown. */
  async apply(config: Values, cleared?: string): Promise<boolean> {
    const { root } = this.instance.resource;
    const failure = await this.instance.apply(config).then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    const misfits = failure ? misfitOf(root, messageOf(failure.error)) : [];
    this.findings.push(...misfits);
    if (
      failure &&
      (this.instance.stored.state === null ||
        misfits.length > 0 ||
        / answered [45]\d\d/.test(messageOf(failure.error)))
    )
      throw failure.error;

    const before = this.#found;
    this.#found = await this.#look();
    const findings = findingsOf(root, { sent: configured(root, config), found: this.#found, before })
      .filter(
        // A value that the service chose moves when it is cleared, and with no fault.
        ({ attribute, marks }) => !(attribute === cleared && marks.stable === false),
      )
      .map((one) =>
        one.marks.replace && this.life.updateOnly?.includes(one.attribute)
          ? { ...one, marks: { readOnly: true } }
          : one,
      );
    if (cleared !== undefined && !this.#isCleared(cleared, before)) {
      const others = findings.filter(({ attribute }) => attribute !== cleared);
      findings.splice(0, Infinity, ...others, {
        attribute: cleared,
        problem: "was cleared, which the service ignored",
        marks: { computed: true, clear: false },
      });
    }
    if (failure && findings.length === 0 && this.findings.length === 0) throw failure.error;
    this.findings.push(
      ...findings.filter(({ attribute }) => !this.findings.some((known) => known.attribute === attribute)),
    );
    const disputed = findings
      .map(({ attribute }) => attribute.replace(/\..*/, ""))
      .filter((name) => root.attributes[name]?.optional || name in config);
    const settled = disputed.map((name) => [
      name,
      this.found[name] ?? (root.attributes[name]?.optional ? undefined : config[name]),
    ]);
    this.config = { ...config, ...Object.fromEntries(settled) };
    return findings.length === 0 && !failure;
  }

  #isCleared(name: string, before: Value): boolean {
    const text = (value: Value): string =>
      JSON.stringify(field(value, name), (_key, part) => (typeof part === "bigint" ? `${part}` : part));
    return text(before) !== text(this.#found);
  }

  /** A refresh would keep values that the service does not give, which an import cannot. */
  async #look(): Promise<Value> {
    const { resource, stored } = this.instance;
    const twin = this.instance.twin();
    await twin.import(
      this.importId ?? "",
      this.importId === undefined ? identityOf(resource, stored.state) : null,
    );
    return twin.stored.state;
  }
}
