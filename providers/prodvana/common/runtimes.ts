// What the ECS and Kubernetes types have in common: runtimes of all kinds share one set of names.
import { ProviderError, t } from "terrasmith";
import type { Agent, Runtime } from "../api/runtime.js";
import {
  assertNotId,
  type ClientContext,
  confirmNamed,
  createNamed,
  type Named,
  nameTaken,
  objectName,
  removeNamed,
  wrongType,
} from "./named.js";

export type RuntimeType = "ECS" | "K8S";

export const runtimeName = objectName.describe("The runtime's name.");

export const runtimeId = t.string().computed().describe("The runtime's identifier.");

/** The `claim` of every resource that is a runtime, so that one apply can pass a name from one kind to another. */
export function runtimeClaim({ name }: { name: string }): string {
  return `runtime ${name}`;
}

/** The runtime of that name, which must be of that type if one is given. */
function runtimeNamed(
  type: RuntimeType | undefined,
  name: string,
  { client, signal }: ClientContext,
): Named<Runtime> {
  const title = `Runtime "${name}"`;
  async function find(): Promise<Runtime | undefined> {
    const runtime = await client.getRuntime(name, signal);
    assertNotId("runtime", name, runtime);
    if (runtime && type && runtime.type !== type) throw wrongType(title, runtime.type, type);
    return runtime;
  }
  return { title, find };
}

export function findRuntime(
  type: RuntimeType,
  name: string,
  context: ClientContext,
): Promise<Runtime | undefined> {
  return runtimeNamed(type, name, context).find();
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

export function linkNewRuntime(
  type: RuntimeType,
  name: string,
  context: ClientContext & { checkpoint(identity: { name: string }): void },
  link: () => Promise<Agent>,
): Promise<Agent> {
  return createNamed(runtimeNamed(undefined, name, context), {
    refusal: (existing) => nameTaken("runtime", existing, existing.type === type),
    send: link,
    checkpoint: () => context.checkpoint({ name }),
  });
}

export function confirmRuntime(
  type: RuntimeType,
  state: { name: string; id?: string },
  context: ClientContext,
): Promise<Runtime> {
  return confirmNamed(runtimeNamed(type, state.name, context), state);
}

export function removeRuntime(
  type: RuntimeType,
  state: { name: string; id?: string; linked_id?: string },
  context: ClientContext,
): Promise<void> {
  const { client, signal, warn } = context;
  return removeNamed(runtimeNamed(type, state.name, context), { state, warn }, () =>
    client.removeRuntime(state.name, signal),
  );
}
