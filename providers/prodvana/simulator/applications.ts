import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import type * as wire from "../api/generated/application.js";
import type { Empty } from "../api/generated/environment.js";
import {
  ChannelConfig,
  type ConfigureChannelRequest,
  type DeleteChannelRequest,
  type GetChannelReply,
  type GetChannelRequest,
} from "../api/generated/release_channel.js";
import { checkChannel, withDefaults } from "./channel-rules.js";
import { idMaker } from "./ids.js";
import type { Organisation } from "./organisation.js";

export interface StoredApplication {
  id: string;
  revision: number;
  /** As it was sent, but for its release channels. */
  config: wire.ApplicationConfig;
  metadata: wire.Metadata;
  channels: Map<string, { id: string; config: ChannelConfig }>;
}

/** One organisation's applications. Their release channels are part of their configuration, and share its version. */
export class Applications {
  readonly stored = new Map<string, StoredApplication>();
  readonly #newId = idMaker("app");
  readonly #newChannelId = idMaker("rc");

  constructor(private readonly organisation: Organisation) {}

  get({ application }: wire.ApplicationRequest): wire.GetApplicationReply {
    const stored = this.#find(application);
    const { name } = stored.config;
    const config = wholeConfig(stored, (channel) => withDefaults(name, channel, this.organisation));
    return {
      application: {
        meta: { id: stored.id, name, version: versionOf(stored) },
        config,
        metadata: stored.metadata,
      },
    };
  }

  config({ application }: wire.ApplicationRequest): wire.GetConfigReply {
    const stored = this.#find(application);
    return { config: wholeConfig(stored, (channel) => channel), version: versionOf(stored) };
  }

  configure({ config, baseVersion }: wire.ConfigureApplicationRequest): wire.ConfigureApplicationReply {
    if (!config?.name) throw new GrpcStatus("INVALID_ARGUMENT", "the application has no name");
    const { name } = config;
    const earlier = this.stored.get(name);
    if (baseVersion && baseVersion !== (earlier && versionOf(earlier))) {
      throw new GrpcStatus("FAILED_PRECONDITION", "the application has changed since that version");
    }
    const stored: StoredApplication = {
      id: earlier?.id ?? this.#newId(name),
      revision: (earlier?.revision ?? 0) + 1,
      config,
      metadata: earlier?.metadata ?? { description: "" },
      channels: new Map(),
    };
    for (const bytes of config.releaseChannels) {
      const channel = ChannelConfig.decode(bytes);
      stored.channels.set(channel.name, this.#channel(name, channel));
    }
    this.stored.set(name, stored);
    return { meta: { id: stored.id, name, version: versionOf(stored) } };
  }

  metadata({ application }: wire.ApplicationRequest): wire.MetadataReply {
    return { metadata: this.#find(application).metadata };
  }

  setMetadata({ application, metadata = { description: "" } }: wire.SetMetadataRequest): Empty {
    this.#find(application).metadata = metadata;
    return {};
  }

  delete({ application }: wire.ApplicationRequest): Empty {
    this.stored.delete(this.#find(application).config.name);
    return {};
  }

  getChannel({ application, name }: GetChannelRequest): GetChannelReply {
    const stored = this.#find(application);
    const channel = stored.channels.get(name);
    if (!channel) throw new GrpcStatus("NOT_FOUND", "release channel not found");
    const config = withDefaults(application, channel.config, this.organisation);
    return { channel: { meta: { id: channel.id, name, version: versionOf(stored) }, config } };
  }

  configureChannel({ application, config }: ConfigureChannelRequest): Empty {
    const stored = this.#find(application);
    if (!config) throw new GrpcStatus("INVALID_ARGUMENT", "there is no release channel");
    stored.channels.set(config.name, this.#channel(application, config));
    stored.revision++;
    return {};
  }

  deleteChannel(request: DeleteChannelRequest): Empty {
    this.getChannel(request);
    const stored = this.#find(request.application);
    stored.channels.delete(request.name);
    stored.revision++;
    return {};
  }

  #channel(application: string, config: ChannelConfig): { id: string; config: ChannelConfig } {
    checkChannel(config, this.organisation);
    const earlier = this.stored.get(application)?.channels.get(config.name);
    return { id: earlier?.id ?? this.#newChannelId(`${application}/${config.name}`), config };
  }

  #find(nameOrId: string): StoredApplication {
    const found = this.stored.get(nameOrId) ?? [...this.stored.values()].find(({ id }) => id === nameOrId);
    if (!found) throw new GrpcStatus("NOT_FOUND", "application not found");
    return found;
  }
}

function versionOf({ config, revision }: StoredApplication): string {
  return `${config.name}-${revision}`;
}

function wholeConfig(
  { config, channels }: StoredApplication,
  show: (channel: ChannelConfig) => ChannelConfig,
): wire.ApplicationConfig {
  const releaseChannels = [...channels.values()].map((one) =>
    ChannelConfig.encode(show(one.config)).finish(),
  );
  return { ...config, releaseChannels };
}
