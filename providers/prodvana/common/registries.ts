// What the two kinds of container registry have in common, which includes one set of names.
import { minLength, t } from "terrasmith";
import type { Registry, RegistryAccess } from "../api/registries.js";
import {
  type ClientContext,
  confirmNamed,
  createNamed,
  linkedId,
  type Named,
  nameTaken,
  objectName,
  removeNamed,
  wrongType,
} from "./named.js";

export type RegistryType = "DOCKER_REGISTRY" | "ECR";

export const registryMembers = {
  id: t.string().computed().stable().describe("The registry's identifier."),
  linked_id: linkedId,
  name: objectName.replace().describe("The name by which Prodvana knows the registry."),
};

/** Drops the white space around a value, such as the newline that `file()` keeps. */
export const trimmed = t
  .string()
  .normalize((text) => text.trim())
  .check(minLength(1));

/** The `claim` of both resources, so that one apply can pass a name from one kind to the other. */
export function registryClaim({ name }: { name: string }): string {
  return `registry ${name}`;
}

/** Only the type name of ECR is known to come back as it was sent, so any other counts as a plain registry. */
function isOfType(registry: Registry, type: RegistryType): boolean {
  return (registry.type === "ECR") === (type === "ECR");
}

/** The registry of that name, which must be of that type if one is given. */
export function registryNamed(
  type: RegistryType | undefined,
  name: string,
  { client, signal }: ClientContext,
): Named<Registry> {
  const title = `Registry "${name}"`;
  async function find(): Promise<Registry | undefined> {
    const registry = await client.registries.get(name, signal);
    if (registry && type && !isOfType(registry, type)) throw wrongType(title, registry.type, type);
    return registry;
  }
  return { title, find };
}

export async function createRegistry(
  type: RegistryType,
  access: RegistryAccess,
  context: ClientContext & { plan: { name: string }; checkpoint(identity: { name: string }): void },
): Promise<{ id: string; linked_id: string }> {
  const {
    plan: { name },
    client,
    signal,
  } = context;
  const id = await createNamed(registryNamed(undefined, name, context), {
    refusal: (existing) => nameTaken("registry", existing, isOfType(existing, type)),
    send: () => client.registries.put(name, access, signal),
    checkpoint: () => context.checkpoint({ name }),
  });
  return { id, linked_id: id };
}

type StoredContext = ClientContext & { state: { name: string; id?: string; linked_id?: string } };

export async function updateRegistry(
  type: RegistryType,
  access: RegistryAccess,
  context: StoredContext,
): Promise<void> {
  const { state, client, signal } = context;
  await confirmNamed(registryNamed(type, state.name, context), state);
  await client.registries.put(state.name, access, signal);
}

export function removeRegistry(type: RegistryType, context: StoredContext): Promise<void> {
  const { state, client, signal } = context;
  return removeNamed(registryNamed(type, state.name, context), context, () =>
    client.registries.delete(state.name, signal),
  );
}
