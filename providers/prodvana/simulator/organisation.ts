import { createHash } from "node:crypto";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import * as wire from "../api/generated/environment.js";

export interface StoredRuntime {
  id: string;
  type: wire.ClusterType;
  auth: wire.Auth;
  config: wire.Settings;
  agentToken: string;
  heartbeat?: Date | undefined;
}

/** What is not known about the real service. A test may change these at any time. */
export interface Behaviour {
  /** How the ECS key pair comes back with `include_auth`; `withheld` leaves out all of `auth`. */
  credentials: "shown" | "masked" | "blank" | "withheld";
  refusedLinkIsStored: boolean;
  /** Labels come back in reverse. */
  reordersLabels: boolean;
  /** No agent runs here, so one can be imagined to call in as soon as its runtime is linked. */
  agentsCallIn: boolean;
}

const labelText = /^[a-zA-Z0-9.\-_@+]*$/;

/** One organisation's runtimes, and the service's rules for them. */
export class Organisation {
  readonly runtimes = new Map<string, StoredRuntime>();
  /** Secret keys that AWS turns down. */
  readonly revokedKeys = new Set<string>();
  readonly behaviour: Behaviour = {
    credentials: "masked",
    refusedLinkIsStored: false,
    reordersLabels: true,
    agentsCallIn: true,
  };
  #created = 0;

  link({ name, type, auth = {} }: wire.LinkRequest): wire.LinkReply {
    const kubernetes = type === wire.ClusterType.K8S;
    if (!(kubernetes ? auth.k8s : type === wire.ClusterType.ECS && auth.ecs)) {
      throw new GrpcStatus("INVALID_ARGUMENT", "auth does not match the runtime's type");
    }
    const noAgent = { agentUrl: "", agentImage: "", agentArgs: [], agentApiToken: "" };
    const { ecs } = auth;
    if (ecs && (!ecs.accessKey || !ecs.secretKey || this.revokedKeys.has(ecs.secretKey))) {
      if (this.behaviour.refusedLinkIsStored) this.#store(name, type, auth);
      return { ...noAgent, success: false, clusterId: "", msg: "AWS did not accept the access key" };
    }

    const { id, agentToken } = this.#store(name, type, auth);
    const agentUrl = "agents.prodvana.invalid";
    const agent = {
      agentUrl,
      agentImage: "images.prodvana.invalid/agent:1",
      agentArgs: ["/agent", "--clusterid", id, "--auth", agentToken, "--server-addr", agentUrl],
      agentApiToken: agentToken,
    };
    return { ...(kubernetes ? agent : noAgent), success: true, clusterId: id, msg: "" };
  }

  get({ runtime: nameOrId, includeAuth }: wire.GetRequest): wire.GetReply {
    const [name, { id, type, auth, config }] = this.#find((name, { id }) => [name, id].includes(nameOrId));
    const labels = this.behaviour.reordersLabels ? config.labels.toReversed() : config.labels;
    const ecs = auth.ecs && { region: auth.ecs.region, clusterArn: auth.ecs.clusterArn };
    const shown = includeAuth ? this.#show(auth) : undefined;
    return { cluster: { name, id, type, ecs, config: { ...config, labels }, auth: shown } };
  }

  configure({ runtimeName, config = { name: "", labels: [] } }: wire.ConfigureRequest): wire.Empty {
    if (config.labels.some(({ label, value }) => !label || !labelText.test(label + value))) {
      throw new GrpcStatus("INVALID_ARGUMENT", "a label does not match the pattern");
    }
    this.#named(runtimeName).config = config;
    return {};
  }

  remove({ name }: wire.NameRequest): wire.Empty {
    this.#named(name);
    this.runtimes.delete(name);
    return {};
  }

  status({ clusterId }: wire.StatusRequest): wire.StatusReply {
    const [, { heartbeat }] = this.#find((_name, { id }) => id === clusterId);
    const last = heartbeat ?? (this.behaviour.agentsCallIn ? new Date() : undefined);
    return { lastHeartbeat: last && { seconds: Math.floor(last.getTime() / 1000) } };
  }

  agentToken({ name }: wire.NameRequest): wire.TokenReply {
    return { apiToken: this.#named(name).agentToken };
  }

  #store(name: string, type: wire.ClusterType, auth: wire.Auth): StoredRuntime {
    const stored = { ...(this.runtimes.get(name) ?? this.#newRuntime(name)), type, auth };
    this.runtimes.set(name, stored);
    return stored;
  }

  /** Ids follow from the order of creation, so that a recorded state file fits a fresh simulator. */
  #newRuntime(name: string): Omit<StoredRuntime, "type" | "auth"> {
    const digest = createHash("sha256")
      .update(`${name} ${++this.#created}`)
      .digest("hex");
    return {
      id: `rt-${digest.slice(0, 12)}`,
      agentToken: `agent-${digest.slice(32)}`,
      config: { name, labels: [] },
    };
  }

  #show(auth: wire.Auth): wire.Auth | undefined {
    const { credentials } = this.behaviour;
    if (credentials === "withheld") return undefined;
    if (!auth.ecs || credentials === "shown") return auth;
    const hidden = credentials === "masked" ? { secretKey: "********" } : { accessKey: "", secretKey: "" };
    return { ecs: { ...auth.ecs, ...hidden } };
  }

  #named(wanted: string): StoredRuntime {
    return this.#find((name) => name === wanted)[1];
  }

  #find(matches: (name: string, runtime: StoredRuntime) => boolean): [string, StoredRuntime] {
    const found = [...this.runtimes].find((entry) => matches(...entry));
    if (!found) throw new GrpcStatus("NOT_FOUND", "runtime not found");
    return found;
  }
}
