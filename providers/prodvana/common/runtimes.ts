// What the ECS and Kubernetes types have in common: runtimes of all kinds share one set of names.
import { AlreadyExistsError, type Context, ProviderError, t } from "terrasmith";
import type { ProdvanaClient } from "../api/client.js";
import type { Agent, Runtime } from "../api/runtime.js";

export type RuntimeType = "ECS" | "K8S";

/** What the handlers of every kind of type have in common. */
type ClientContext = Context & { readonly client: ProdvanaClient };

export const runtimeName = t
  .string()
  .check((name) =>
    /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/.test(name)
      ? undefined
      : "must be 1 to 63 lower-case letters, digits and hyphens, start with a letter and not end with a hyphen",
  )
  .describe("The runtime's name.");

export const runtimeId = t.string().computed().describe("The runtime's identifier.");

export const linkedId = t
  .string()
  .computed()
  .nullable()
  .stable()
  .describe(
    "The `id` that this resource last applied or imported. A destroy spares a runtime of the same name that has another.",
  );

/** A refresh finds a runtime by its name, so `id` can become that of one which another resource has made. */
export function linkedIdOf(state: { id?: string; linked_id?: string }): string | undefined {
  return state.linked_id ?? state.id;
}

/** Plans an update that takes over a runtime which was made anew under the same name. */
export function plannedLinkedId(state: { id: string; linked_id?: string }): string | undefined {
  return linkedIdOf(state) === state.id ? undefined : state.id;
}

/** The `claim` of both resources, so that one apply can pass a name from one kind of runtime to the other. */
export function runtimeClaim({ name }: { name: string }): string {
  return `runtime ${name}`;
}

/** The runtime of that name, which must be of that type. */
export async function findRuntime(
  type: RuntimeType,
  name: string,
  context: ClientContext,
): Promise<Runtime | undefined> {
  const runtime = await runtimeNamed(name, context);
  if (runtime === undefined || runtime.type === type) return runtime;
  throw new ProviderError(
    `Runtime "${name}" is of type ${runtime.type}, not ${type}. Check the name. ` +
      'If the runtime was replaced outside Terraform, forget the old one with "terraform state rm".',
    { path: "name" },
  );
}

export async function requireRuntime(
  type: RuntimeType,
  name: string,
  context: ClientContext,
): Promise<Runtime> {
  const runtime = await findRuntime(type, name, context);
  if (runtime) return runtime;
  throw new ProviderError(`Prodvana has no runtime named "${name}".`, { path: "name" });
}

/** Linking overwrites a runtime of the same name, so the name is checked first. */
export async function linkNewRuntime(
  type: RuntimeType,
  name: string,
  context: ClientContext & { checkpoint(identity: { name: string }): void },
  link: () => Promise<Agent>,
): Promise<Agent> {
  const existing = await runtimeNamed(name, context);
  if (existing) {
    const taken = `Prodvana already has a runtime named "${name}", of type ${existing.type}.`;
    const importable = existing.type === type;
    throw new AlreadyExistsError(
      `${taken} Choose another name${importable ? ", unless it is this one" : ""}.`,
      { importable },
    );
  }

  let mayExist = true;
  try {
    return await link();
  } catch (error) {
    // The reply may have been lost, and a refusal may still have stored the runtime.
    mayExist = await runtimeNamed(name, context).then(Boolean, () => true);
    throw error;
  } finally {
    if (mayExist) context.checkpoint({ name });
  }
}

/** Guards a write by name against a runtime that was removed, or replaced, since the plan. */
export async function confirmRuntime(
  type: RuntimeType,
  { name, id }: { name: string; id?: string },
  context: ClientContext,
): Promise<void> {
  if ((await findRuntime(type, name, context))?.id === id) return;
  throw new ProviderError(`Runtime "${name}" was removed or replaced after the plan was made. Plan again.`);
}

export async function removeRuntime(
  type: RuntimeType,
  state: { name: string; id?: string; linked_id?: string },
  context: ClientContext,
): Promise<void> {
  const { client, signal, warn } = context;
  const runtime = await findRuntime(type, state.name, context);
  if (!runtime) return;
  if (runtime.id === (linkedIdOf(state) ?? runtime.id)) return client.removeRuntime(state.name, signal);
  warn(
    `Runtime "${state.name}" was kept, because it is not the one that this resource linked.\n` +
      "That one is gone already. To remove this one too, import it and destroy it.",
  );
}

async function runtimeNamed(name: string, { client, signal }: ClientContext): Promise<Runtime | undefined> {
  const runtime = await client.getRuntime(name, signal);
  if (runtime === undefined || runtime.name === name) return runtime;
  // The service looks up ids as well as names.
  throw new ProviderError(`"${name}" is the id of runtime "${runtime.name}", and cannot serve as a name.`, {
    path: "name",
  });
}
