import { type Call, unlessNotFound } from "./caller.js";
import { Source } from "./generated/environment.js";
import * as methods from "./methods.js";

export interface Application {
  readonly id: string;
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly noCleanupOnDelete: boolean;
}

export class Applications {
  constructor(private readonly call: Call) {}

  async get(application: string, signal: AbortSignal): Promise<Application | undefined> {
    const reply = await this.call(methods.getApplication, { application }, signal).catch(unlessNotFound);
    if (!reply) return undefined;
    const { meta, config, metadata } = reply.application ?? {};
    if (!meta?.id || !config)
      throw new Error(`Prodvana's reply about "${application}" describes no application.`);
    const { id, name, version } = meta;
    return {
      id,
      name,
      version,
      description: metadata?.description ?? "",
      noCleanupOnDelete: config.noCleanupOnDelete,
    };
  }

  /** Over an application that exists, this would remove every release channel. */
  async create(name: string, noCleanupOnDelete: boolean, signal: AbortSignal): Promise<void> {
    const config = { name, noCleanupOnDelete, releaseChannels: [] };
    await this.call(methods.configureApplication, { config, source: Source.IAC, baseVersion: "" }, signal);
  }

  /** The request replaces the whole configuration, release channels included, so it names the version that it edits. */
  async setNoCleanup(application: string, noCleanupOnDelete: boolean, signal: AbortSignal): Promise<void> {
    const { config, version } = await this.call(methods.getApplicationConfig, { application }, signal);
    if (!config?.name) throw new Error(`Prodvana gave no configuration for application "${application}".`);
    const request = { config: { ...config, noCleanupOnDelete }, source: Source.IAC, baseVersion: version };
    await this.call(methods.configureApplication, request, signal).catch(async (error: unknown) => {
      // When a reply is lost, the repeated request is refused for its version although the first took effect.
      const now = await this.get(application, signal).catch(() => undefined);
      if (now?.noCleanupOnDelete !== noCleanupOnDelete) throw error;
    });
  }

  /** The request replaces the application's links too, so they are sent back as they came. */
  async describe(application: string, description: string, signal: AbortSignal): Promise<void> {
    const { metadata } = await this.call(methods.getMetadata, { application }, signal);
    await this.call(methods.setMetadata, { application, metadata: { ...metadata, description } }, signal);
  }

  async delete(application: string, signal: AbortSignal): Promise<void> {
    await this.call(methods.deleteApplication, { application }, signal).catch(unlessNotFound);
  }
}
