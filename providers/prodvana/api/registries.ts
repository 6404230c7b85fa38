import { type Call, unlessNotFound } from "./caller.js";
import { type EcrAccess, RegistryType, type StoredRegistry } from "./generated/registry.js";
import * as methods from "./methods.js";

export type Registry = StoredRegistry;

/** How Prodvana reaches a registry. One with neither `login` nor `ecr` is public. */
export interface RegistryAccess {
  readonly url?: string;
  readonly login?: { readonly username: string; readonly secret: string } | undefined;
  readonly ecr?: EcrAccess;
}

export class Registries {
  constructor(private readonly call: Call) {}

  async get(name: string, signal: AbortSignal): Promise<Registry | undefined> {
    const reply = await this.call(methods.getRegistry, { name }, signal).catch(unlessNotFound);
    if (reply && !reply.registry?.id)
      throw new Error(`Prodvana's reply about "${name}" describes no registry.`);
    return reply?.registry;
  }

  /** Creates the registry, or overwrites the one with that name. Gives its id. */
  async put(name: string, { url = "", login, ecr }: RegistryAccess, signal: AbortSignal): Promise<string> {
    const type = ecr ? RegistryType.ECR : RegistryType.DOCKER_REGISTRY;
    const request = {
      name,
      type,
      url,
      username: "",
      secret: "",
      ...login,
      ecr,
      public: login || ecr ? undefined : {},
    };
    return (await this.call(methods.putRegistry, request, signal)).id;
  }

  async delete(name: string, signal: AbortSignal): Promise<void> {
    await this.call(methods.deleteRegistry, { name }, signal).catch(unlessNotFound);
  }
}
