import { type Call, unlessNotFound } from "./caller.js";
import { Source } from "./generated/environment.js";
import { type ChannelConfig, ConnectionType } from "./generated/release_channel.js";
import * as methods from "./methods.js";

export interface ChannelName {
  readonly application: string;
  readonly name: string;
}

export interface ReleaseChannel {
  readonly id: string;
  readonly name: string;
  readonly version: string;
  /** With the service's defaults filled in. */
  readonly config: ChannelConfig;
  /** The name of each runtime connection's type. */
  readonly connectionTypes: string[];
}

export class ReleaseChannels {
  constructor(private readonly call: Call) {}

  /** `undefined` if the service has no such channel, or no such application. */
  async get({ application, name }: ChannelName, signal: AbortSignal): Promise<ReleaseChannel | undefined> {
    const reply = await this.call(methods.getChannel, { application, name }, signal).catch(unlessNotFound);
    if (!reply) return undefined;
    const { meta, config } = reply.channel ?? {};
    if (!meta?.id || !config)
      throw new Error(`Prodvana's reply about "${name}" describes no release channel.`);
    const connectionTypes = config.runtimes.map(
      ({ type }) => Object.entries(ConnectionType).find(([, number]) => number === type)?.[0] ?? `${type}`,
    );
    return { id: meta.id, name: config.name, version: meta.version, config, connectionTypes };
  }

  /** Creates the channel, or replaces the whole configuration of the one with that name. */
  async configure(application: string, config: ChannelConfig, signal: AbortSignal): Promise<void> {
    await this.call(methods.configureChannel, { application, config, source: Source.IAC }, signal);
  }

  async delete({ application, name }: ChannelName, signal: AbortSignal): Promise<void> {
    await this.call(methods.deleteChannel, { application, name, source: Source.IAC }, signal).catch(
      unlessNotFound,
    );
  }
}
