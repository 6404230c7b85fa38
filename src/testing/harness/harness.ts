import { checkPlugin } from "../../define/check-plugin.js";
import {
  type DefinitionOf,
  definitionOf,
  kindNames,
  type Member,
  type MemberKind,
  membersOf,
  type Plugin,
} from "../../define/definitions.js";
import { invokeAction, planAction } from "../../lifecycle/calls/action.js";
import { readDataSource } from "../../lifecycle/calls/data-source.js";
import { closeEphemeral, openEphemeral, renewEphemeral } from "../../lifecycle/calls/ephemeral.js";
import { callFunction, parameterAt } from "../../lifecycle/calls/function.js";
import { listResources } from "../../lifecycle/calls/list.js";
import { toHandler } from "../../schema/to-handler.js";
import type { AnyField, Input, Item, Schema, State } from "../../schema/views.js";
import { type ResourceHarness, resourceHarness, type Undecided, type Written } from "./resource.js";
import { configured, Runner } from "./run.js";

export interface HarnessOptions<Settings extends Schema> {
  /** The provider block. */
  readonly config?: Undecided<Input<Settings>>;
  /** For attributes with `env()`, laid over the process's variables. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

/**
 * Runs a provider in this process, by Terraform's rules. A step rejects with the text of the provider's
 * errors, or with an `AssertionError` if the provider broke a rule.
 */
export interface Harness {
  readonly warnings: readonly string[];
  readonly logs: readonly string[];
  /** A new instance, with no state yet. */
  resource<S extends Schema>(resource: Member<"resource", S>): ResourceHarness<S>;
  read<S extends Schema>(source: Member<"dataSource", S>, config: NoInfer<Written<S>>): Promise<State<S>>;
  /** Opens, renews once if that was asked for, and closes. */
  open<S extends Schema>(ephemeral: Member<"ephemeral", S>, config: NoInfer<Written<S>>): Promise<State<S>>;
  call<R extends AnyField>(fn: Member<"function", R>, ...args: unknown[]): Promise<Item<R, "state">>;
  /** Gives the progress messages. */
  invoke<S extends Schema>(action: Member<"action", S>, config: NoInfer<Written<S>>): Promise<string[]>;
  query<S extends Schema, Target extends Schema>(
    list: Member<"list", [S, Target]>,
    config: NoInfer<Written<S>>,
  ): Promise<{ name: string; state: State<Target> }[]>;
  /** Does what Ctrl-C does to the steps under way. */
  interrupt(): void;
}

/** Makes a `Harness` for a provider. It needs no CLI, and takes a resource through its life in milliseconds. */
export function harness<Settings extends Schema>(
  plugin: Plugin<Settings>,
  options: HarnessOptions<NoInfer<Settings>> = {},
): Harness {
  const schemaWarnings = checkPlugin(plugin);
  const runner = new Runner(definitionOf(plugin), options.config, options.env);
  runner.warnings.push(...schemaWarnings);
  const find = <K extends MemberKind>({ kind, name }: Member<K>): DefinitionOf<K> => {
    const found = membersOf(runner.plugin, kind).find((member) => member.name === name);
    if (!found) throw new Error(`The plugin does not list the ${kindNames[kind]} ${name}.`);
    return found;
  };

  return {
    warnings: runner.warnings,
    logs: runner.logs,
    interrupt: () => runner.interrupt(),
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
