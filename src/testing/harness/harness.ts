import { checkPlugin } from "../../define/check-plugin.js";
import {
  type DefinitionOf,
  definitionOf,
  type Member,
  type MemberKind,
  type Plugin,
  type PluginDefinition,
} from "../../define/definitions.js";
import { invokeAction, planAction } from "../../lifecycle/calls/action.js";
import { readDataSource } from "../../lifecycle/calls/data-source.js";
import { closeEphemeral, openEphemeral, renewEphemeral } from "../../lifecycle/calls/ephemeral.js";
import { callFunction, parameterAt } from "../../lifecycle/calls/function.js";
import { listResources } from "../../lifecycle/calls/list.js";
import { objectOf } from "../../schema/builders.js";
import { toHandler } from "../../schema/to-handler.js";
import type { AnyField, Input, Item, Schema, State } from "../../schema/views.js";
import { type ResourceHarness, resourceHarness, type Undecided, type Written } from "./resource.js";
import { configured, findMember, Runner } from "./run.js";

/** As much of a client as a test needs, at any depth. A generic method may return anything. */
type Fake<T> = T extends (...args: infer Args) => infer Result
  ? (...args: Args) => Result
  : T extends object
    ? { [K in keyof T]?: Fake<T[K]> }
    : T;

/** How a `harness` configures its provider. */
export interface HarnessOptions<Settings extends Schema, Client = unknown> {
  /** The provider block. */
  readonly config?: Undecided<Input<Settings>>;
  /** For attributes with `env()`, laid over the process's variables. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /**
   * A fake that handlers get in place of the provider's client. It needs only the members that the test
   * reaches. `configure` and `close` then never run, so `config` may be left out.
   */
  readonly client?: Fake<Client>;
}

/**
 * Runs a provider in this process, by Terraform's rules. A step rejects with the text of the provider's
 * errors, or with an `AssertionError` if the provider broke a rule.
 */
export interface Harness {
  /** The warnings of every step so far. */
  readonly warnings: readonly string[];
  /** What the provider has logged so far, an entry to a line. */
  readonly logs: readonly string[];
  /** Gives a new instance of a resource, with no state yet. */
  resource<S extends Schema>(resource: Member<"resource", S>): ResourceHarness<S>;
  /** Reads a data source. */
  read<S extends Schema>(source: Member<"dataSource", S>, config: NoInfer<Written<S>>): Promise<State<S>>;
  /** Opens an ephemeral resource, renews it once if it asked for that, and closes it. */
  open<S extends Schema>(ephemeral: Member<"ephemeral", S>, config: NoInfer<Written<S>>): Promise<State<S>>;
  /** Calls a function, with its arguments in order. */
  call<R extends AnyField>(fn: Member<"function", R>, ...args: unknown[]): Promise<Item<R, "state">>;
  /** Plans and invokes an action, and gives its progress messages. */
  invoke<S extends Schema>(action: Member<"action", S>, config: NoInfer<Written<S>>): Promise<string[]>;
  /** Gives all that a list resource finds, as `terraform query` would. */
  query<S extends Schema, Target extends Schema>(
    list: Member<"list", [S, Target]>,
    config: NoInfer<Written<S>>,
  ): Promise<{ name: string; state: State<Target> }[]>;
  /** Does what Ctrl-C does to the steps under way. */
  interrupt(): void;
  /**
   * Interrupts the steps under way, waits until their clients are released, and refuses further steps. It
   * destroys nothing. A test that failed midway then leaves no work running.
   */
  close(): Promise<void>;
}

/** The plugin with a fake for its client. Without a provider block, it has no settings to check either. */
function withClient(plugin: PluginDefinition, client: unknown, hasBlock: boolean): PluginDefinition {
  const provider = { ...plugin.provider, configure: () => client, close: undefined };
  return {
    ...plugin,
    provider: hasBlock ? provider : { ...provider, root: objectOf({}), validate: undefined },
  };
}

/** Makes a `Harness` for a provider. It needs no CLI, and takes a resource through its life in milliseconds. */
export function harness<Settings extends Schema, Client = unknown>(
  plugin: Plugin<Settings, Client>,
  { config, env, client }: HarnessOptions<NoInfer<Settings>, NoInfer<Client>> = {},
): Harness {
  const schemaWarnings = checkPlugin(plugin);
  const real = definitionOf(plugin);
  const definition = client === undefined ? real : withClient(real, client, config !== undefined);
  const runner = new Runner(definition, config, env);
  runner.warnings.push(...schemaWarnings);
  const find = <K extends MemberKind>(member: Member<K>): DefinitionOf<K> => findMember(definition, member);

  return {
    warnings: runner.warnings,
    logs: runner.logs,
    interrupt: () => runner.interrupt(),
    close: () => runner.close(),
    resource: (resource) => resourceHarness(runner, find(resource)),

    read: (member, plain) =>
      runner.phase(async (session) => {
        const source = find(member);
        const config = await runner.check(session, source, plain);
        return toHandler(
          source.root,
          runner.accept(await readDataSource(session, source, { config })).value,
        ) as never;
      }),

    open: (member, plain) =>
      runner.phase(async (session) => {
        const ephemeral = find(member);
        const config = await runner.check(session, ephemeral, plain);
        const opened = runner.accept(await openEphemeral(session, ephemeral, { config }));
        const lease = opened.renewAt
          ? runner.accept(await renewEphemeral(session, ephemeral, opened.private))
          : opened;
        runner.accept(await closeEphemeral(session, ephemeral, lease.private));
        return toHandler(ephemeral.root, opened.value) as never;
      }),

    call: (member, ...plain) =>
      runner.phase(async (session) => {
        const fn = find(member);
        const count = Math.max(plain.length, Object.keys(fn.root.attributes).length);
        const args = Array.from({ length: count }, (_item, position) => {
          const [attribute, path] = parameterAt(fn, position);
          return configured(attribute, plain[position], path);
        });
        const { value, error } = await callFunction(session, fn, args);
        if (error) throw new Error(error.text);
        return toHandler(fn.returns, value) as never;
      }),

    invoke: (member, plain) =>
      runner.phase(async (session) => {
        const action = find(member);
        const config = await runner.check(session, action, plain);
        runner.accept(await planAction(session, action, config));
        const progress: string[] = [];
        runner.accept(await invokeAction(session, action, config, (message) => progress.push(message)));
        return progress;
      }),

    query: (member, plain) =>
      runner.phase(async (session) => {
        const list = find(member);
        const config = await runner.check(session, list, plain);
        const results: { name: string; state: never }[] = [];
        const outcome = await listResources(session, list, {
          config,
          limit: Number.POSITIVE_INFINITY,
          found: ({ name, state }) =>
            results.push({ name, state: toHandler(list.resource.root, state) as never }) > 0,
        });
        runner.accept(outcome);
        return results;
      }),
  };
}
