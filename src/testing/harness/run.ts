import { AssertionError } from "node:assert";
import { Locks } from "../../async/locks.js";
import {
  type Definition,
  type DefinitionOf,
  kindNames,
  type Member,
  type MemberKind,
  membersOf,
  type PluginDefinition,
} from "../../define/definitions.js";
import { validateConfig, validateSettings } from "../../lifecycle/calls/validate-config.js";
import type { Outcome } from "../../lifecycle/runtime/call.js";
import type { Diagnostic } from "../../lifecycle/runtime/diagnostics.js";
import { Session } from "../../lifecycle/runtime/session.js";
import type { Environment } from "../../lifecycle/runtime/settings.js";
import { type Attribute, typeOf } from "../../schema/attribute.js";
import { fromHandler } from "../../schema/from-handler.js";
import { childAt } from "../../schema/walk.js";
import { decodeMsgpack, encodeMsgpack } from "../../values/msgpack.js";
import { formatPath, type Path, type Report, throwProblem } from "../../values/path.js";
import { isRecord } from "../../values/record.js";
import type { Value } from "../../values/value.js";

const textOf = ({ summary, detail }: Diagnostic): string => [summary, detail].filter(Boolean).join("\n\n");

/** Fails a step for something that the provider did wrong, as opposed to an error that it reported. */
export function violation(message: string): never {
  throw new AssertionError({ message });
}

export function violationOf(rule: string): Report {
  return (path, problem) => violation(`${rule}: ${formatPath(path)} ${problem}.`);
}

/** Through the encoding and back, as every value travels to Terraform. */
export function transmit(attribute: Attribute, value: Value): Value {
  return decodeMsgpack(encodeMsgpack(value, typeOf(attribute)), typeOf(attribute));
}

/** A configuration that a test wrote as plain data. */
export function configured(attribute: Attribute, plain: unknown, path: Path = []): Value {
  assertInSchema(attribute, plain, path);
  return transmit(attribute, fromHandler(attribute, plain, path, { report: throwProblem, omitted: null }));
}

/** Handlers may return keys outside the schema. A configuration may not have them. */
function assertInSchema(attribute: Attribute, plain: unknown, path: Path): void {
  if (attribute.shape) assertInSchema(attribute.shape, plain, path);
  if (attribute.kind === "dynamic" || !(isRecord(plain) || Array.isArray(plain))) return;
  for (const [key, item] of Object.entries(plain)) {
    const child = childAt(attribute, key);
    if (child) assertInSchema(child, item, [...path, key]);
    else if (attribute.kind === "object") throwProblem([...path, key], "is not in the schema");
  }
}

/** The definition of a type that the plugin lists. */
export function findMember<K extends MemberKind>(
  plugin: PluginDefinition,
  { kind, name }: Member<K>,
): DefinitionOf<K> {
  const found = membersOf(plugin, kind).find((member) => member.name === name);
  if (!found) throw new Error(`The plugin does not list the ${kindNames[kind]} ${name}.`);
  return found;
}

/** Starts the provider afresh for each phase of a step, as Terraform does, and keeps what it says. */
export class Runner {
  readonly warnings: string[] = [];
  readonly logs: string[] = [];
  private readonly running = new Map<Session, Promise<unknown>>();
  private closed = false;
  private readonly locks = new Locks();

  constructor(
    readonly plugin: PluginDefinition,
    private readonly settings: unknown,
    private readonly env: Environment | undefined,
  ) {}

  async phase<T>(work: (session: Session) => Promise<T>): Promise<T> {
    if (this.closed) throw new Error("The harness is closed.");
    const session = new Session(this.plugin, {
      env: { ...process.env, ...this.env },
      locks: this.locks,
      log: ({ level, message, fields }) =>
        this.logs.push(
          `[${level}] ${message}${Object.keys(fields).length > 0 ? ` ${JSON.stringify(fields)}` : ""}`,
        ),
    });
    const result = this.runIn(session, work);
    this.running.set(session, result);
    return result.finally(() => this.running.delete(session));
  }

  private async runIn<T>(session: Session, work: (session: Session) => Promise<T>): Promise<T> {
    const { provider } = this.plugin;
    try {
      const config = configured(provider.root, this.settings ?? {});
      this.accept(await validateSettings(session, provider, config));
      session.configure(config, "1.15.0");
      return await work(session);
    } finally {
      await session.close();
    }
  }

  /** Converts and validates a configuration. */
  async check(session: Session, definition: Definition, plain: unknown): Promise<Value> {
    const config = configured(definition.root, plain ?? {});
    this.accept(await validateConfig(session, definition, config));
    return config;
  }

  /** Throws what Terraform would show as an error. */
  accept<T extends Outcome>(outcome: T): T {
    const { diagnostics } = outcome;
    this.warnings.push(...diagnostics.filter(({ severity }) => severity === "warning").map(textOf));
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    if (errors.length > 0) throw new Error(errors.map(textOf).join("\n\n"));
    const bugs = diagnostics.filter(({ providerBug }) => providerBug);
    return bugs.length > 0 ? violation(bugs.map(textOf).join("\n\n")) : outcome;
  }

  interrupt(): void {
    for (const session of this.running.keys()) session.stop();
  }

  /** Interrupts the phases under way, waits until they have released their clients, and refuses new ones. */
  async close(): Promise<void> {
    this.closed = true;
    this.interrupt();
    await Promise.allSettled(this.running.values());
  }
}
