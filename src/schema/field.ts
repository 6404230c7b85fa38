import { isDeepStrictEqual } from "node:util";
import type { Attribute } from "./attribute.js";
import type { Check } from "./checks.js";
import { sameText } from "./equalities.js";
import type { Rule } from "./rules.js";
import type { AnyField, Flag, Views } from "./views.js";

type ElementOf<T> = T extends readonly (infer E)[] ? NonNullable<E> : never;
type IsCollection<T> = T extends readonly unknown[] ? true : string extends keyof T ? true : false;

/** An attribute under construction. Each method returns a new one. */
export interface Field<V extends Views, F extends Flag = never> extends AnyField {
  readonly "~views": V;
  readonly "~flags": Record<F, true>;
  /** The configuration may leave it out. */
  optional(): Field<V, F | "optional">;
  /** The handlers supply it. With `optional()`, only when the configuration does not. */
  computed(): Field<V, F | "computed">;
  /** A computed value, an element or a function's argument may be null. */
  nullable(): Field<V, F | "nullable">;
  /** The value when the configuration leaves it out. */
  default(value: V["input"]): Field<V, F | "default">;
  /** For a provider's attribute: variables to try, in order, after the configuration and before the default. */
  env(name: string, ...fallbacks: string[]): Field<V, F | "env">;
  /** A change replaces the resource. Implies `stable()`. */
  replace(): Field<V, F | "stable">;
  /** A change is refused at plan, for a service that cannot make it and an object too dear to replace. Implies `stable()`. */
  immutable(): Field<V, F | "stable">;
  /** The computed value survives updates, so plans show it instead of "known after apply". */
  stable(): Field<V, F | "stable">;
  /** The service never returns it, so a refresh keeps the stored value. */
  unreadable(): Field<V, F | "carried">;
  /** A reply may leave it out. If a handler's result then does too, the stored value stays; `null` clears it. */
  keepIfOmitted(): Field<V, F | "kept">;
  /** The same, with a value for when there is none to keep, as after a create or an import. */
  keepIfOmitted(fallback: V["whole"]): Field<V, F | "kept" | "fallback">;
  /** A setting that the service knows nothing of. A change only rewrites state. */
  local(): Field<V, F | "carried">;
  /** Hidden in Terraform's output, and masked in this provider's messages. */
  sensitive(): Field<V, F>;
  /** Masked in this provider's messages, but not marked for Terraform. */
  redact(): Field<V, F>;
  /** Reaches `create` and `update`, and is never stored in a plan or in state. */
  writeOnly(): Field<V, F | "writeOnly">;
  /**
   * Tidies the value before checks and handlers see it. Two spellings that tidy alike mean the same, and the
   * state keeps the configured one. Tidying a tidy value must not change it.
   */
  normalize(tidy: (value: V["config"]) => V["config"]): Field<V, F>;
  /** When two spellings mean the same, so that neither drift nor a change is seen between them. */
  equals(same: (left: V["config"], right: V["config"]) => boolean): Field<V, F>;
  /** The attribute by which elements of this list or set keep their identity through edits. */
  key(name: keyof ElementOf<V["config"]> & string): Field<V, F>;
  /** Refuses values. A function returns a phrase such as "must be even", or nothing. */
  check(
    ...checks: (
      | Check<V["config"]>
      | Rule<keyof V["config"] & string>
      | ((value: V["config"]) => string | undefined)
    )[]
  ): Field<V, F>;
  /** Written as a block. A "group" is a single block whose absence means that its attributes are unset. */
  block(): Field<V, F | (IsCollection<V["config"]> extends true ? "blocks" : never)>;
  block(mode: "group"): Field<V, F | "blocks">;
  deprecated(why: string): Field<V, F>;
  /** Markdown, for the documentation and editors. */
  describe(text: string): Field<V, F>;
}

/** A change to an attribute, which may depend on what it has been told before. */
type Change = Partial<Attribute> | ((before: Attribute) => Partial<Attribute>);

/**
 * Only notes each call, and works the attribute out when it is asked for. A large provider declares tens of
 * thousands of them at each start, and most starts need few.
 */
class Builder {
  constructor(
    private base: Attribute | Builder,
    private change?: Change,
  ) {}

  get attribute(): Attribute {
    if (this.base instanceof Builder || this.change !== undefined) this.base = this.workOut();
    this.change = undefined;
    return this.base;
  }

  /** Makes one copy for a whole chain of calls. */
  private workOut(): Attribute {
    const { base, change } = this;
    const copy = base instanceof Builder ? base.workOut() : { ...base };
    return Object.assign(copy, typeof change === "function" ? change(copy) : change);
  }

  /** Known without working the attribute out. */
  get isWriteOnly(): boolean {
    const { base, change } = this;
    if (typeof change === "object" && change.writeOnly) return true;
    return base instanceof Builder ? base.isWriteOnly : base.writeOnly;
  }

  private with(change: Change): Builder {
    return new Builder(this, change);
  }

  optional(): Builder {
    return this.with({ optional: true });
  }
  computed(): Builder {
    return this.with((before) => ({ computed: before.default === undefined }));
  }
  nullable(): Builder {
    return this.with({ nullable: true });
  }
  default(value: unknown): Builder {
    return this.with({ optional: true, computed: false, default: value });
  }
  env(...env: string[]): Builder {
    return this.with({ env });
  }
  replace(): Builder {
    return this.with({ replace: true, stable: true });
  }
  immutable(): Builder {
    return this.with({ immutable: true, stable: true });
  }
  stable(): Builder {
    return this.with({ stable: true });
  }
  unreadable(): Builder {
    return this.with({ unreadable: true });
  }
  keepIfOmitted(fallback?: unknown): Builder {
    return this.with({ keepIfOmitted: true, fallback });
  }
  local(): Builder {
    return this.with({ local: true });
  }
  sensitive(): Builder {
    return this.with({ sensitive: true });
  }
  redact(): Builder {
    return this.with({ redact: true });
  }
  writeOnly(): Builder {
    return this.with({ writeOnly: true });
  }
  normalize(normalize: Attribute["normalize"]): Builder {
    return this.with(({ kind, equals = kind === "string" ? sameText : isDeepStrictEqual }) => ({
      normalize,
      equals,
    }));
  }
  equals(equals: Attribute["equals"]): Builder {
    return this.with({ equals });
  }
  key(key: string): Builder {
    return this.with({ key });
  }
  block(block: Attribute["block"] = "nested"): Builder {
    return this.with({ block });
  }
  deprecated(deprecated: string): Builder {
    return this.with({ deprecated });
  }
  describe(description: string): Builder {
    return this.with({ description });
  }

  check(...added: (Check<never> | Rule<string> | Check<never>["test"])[]): Builder {
    return this.with((before) => {
      const checks = [...before.checks];
      const rules = [...before.rules];
      for (const check of added) {
        if (typeof check === "function") checks.push({ test: check });
        else if ("names" in check) rules.push(check);
        else checks.push(check);
      }
      return { checks, rules };
    });
  }
}

/** `change` is worked out only when the attribute is needed. */
export function toField<V extends Views>(attribute: Attribute, change?: () => Partial<Attribute>): Field<V> {
  return new Builder(attribute, change) as unknown as Field<V>;
}

export function isWriteOnly(field: AnyField): boolean {
  return (field as Partial<Builder>).isWriteOnly === true;
}

export function attributeOf(field: AnyField, name?: string): Attribute {
  const { attribute } = (field ?? {}) as Partial<Builder>;
  if (!attribute) throw new Error(`${name ?? "An element"} must be made with a builder, such as t.string().`);
  return attribute;
}
