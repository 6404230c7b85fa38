import type { X509Certificate } from "node:crypto";
import { GrpcClient } from "../../shared/grpc/client.js";
import { GrpcError, type GrpcMethod } from "../../shared/net/transport.js";
import { MAX_ARCHIVE_BYTES, readArchivedFile } from "./archive.js";
import type { Credentials } from "./credentials.js";
import { DEFAULT_PORT, type Endpoint, formatEndpoint } from "./endpoint.js";
import { isBlank, isConnectionFailure, NotYet } from "./failures.js";
import {
  ApplyMode,
  type ApplyReply_Item,
  type MembersReply_Member,
  type Service,
} from "./generated/machine.js";
import { type Kubeconfig, parseKubeconfig } from "./kubeconfig.js";
import { detectMaintenance, isUntrustedServer, unverifiedClient } from "./maintenance.js";
import { gather, type Item, methods, soleItem, throwEmbedded } from "./methods.js";
import { keepingRecent } from "./recent.js";

/** A node may wait 5 s for its clock before it answers Bootstrap. */
const CALL_TIMEOUT = 15_000;
/** Where no etcd runs, the member list may never come. */
const MEMBERS_TIMEOUT = 5_000;

/** One object for the same credentials, so that all connections share one TLS context. */
const tlsOf = keepingRecent(({ ca, crt, key }: Credentials) => ({ ca, cert: crt, key }), JSON.stringify);

export interface Target {
  readonly endpoint: Endpoint;
  /** The host that the endpoint forwards to. Without it, the endpoint answers for itself. */
  readonly node?: string | undefined;
  readonly credentials: Credentials;
}

/** Talks to one node for the length of one operation. Each method tries once. */
export class NodeClient {
  readonly name: string;
  readonly #verified: GrpcClient;
  readonly #unverified: GrpcClient;
  #server: string | undefined;
  #pinned = false;

  constructor(
    private readonly target: Target,
    private readonly signal: AbortSignal,
    /** A client of the same endpoint, whose connections this one uses. */
    parent?: NodeClient,
  ) {
    const { endpoint, node, credentials } = target;
    this.name = node ? `${node} (through ${formatEndpoint(endpoint)})` : formatEndpoint(endpoint);
    this.#unverified = parent ? parent.#unverified : unverifiedClient(endpoint, CALL_TIMEOUT);
    this.#verified = parent
      ? parent.#verified
      : new GrpcClient({
          host: endpoint.host,
          port: endpoint.port ?? DEFAULT_PORT,
          tls: tlsOf(credentials),
          timeout: CALL_TIMEOUT,
          checkServer: (certificate) => this.#checkServer(certificate),
        });
  }

  /** A client of another node, or of the endpoint itself, over the same connection. */
  to(node: string | undefined, signal: AbortSignal = this.signal): NodeClient {
    return new NodeClient({ ...this.target, node }, signal, this);
  }

  /** The same node, for calls that end with another signal. */
  within(signal: AbortSignal): NodeClient {
    return this.to(this.target.node, signal);
  }

  /** While pinned, only the machine that answered last is accepted: an endpoint may be a load balancer. */
  pin(pinned: boolean): void {
    this.#pinned = pinned && this.target.node === undefined;
  }

  async bootstrap(): Promise<void> {
    await this.call(methods.bootstrap, {});
  }

  async services(): Promise<Service[]> {
    return (await this.call(methods.serviceList, {})).services;
  }

  /** Unless `queryLocal`, the node asks the control plane nodes that it would join, so it need not be a member. */
  async etcdMembers(request: { queryLocal: boolean }): Promise<MembersReply_Member[]> {
    return (await this.call(methods.etcdMemberList, request, MEMBERS_TIMEOUT)).members;
  }

  /** Every call issues a new key and certificate. */
  kubeconfig(): Promise<Kubeconfig> {
    return this.#explaining(async () => {
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of this.#verified.stream(methods.kubeconfig, {}, this.#options())) {
        throwEmbedded(`Kubeconfig on ${this.name}`, chunk);
        size += chunk.bytes.length;
        if (size > MAX_ARCHIVE_BYTES) {
          throw new Error("The node's archive is larger than the limit of 4 MiB.");
        }
        chunks.push(chunk.bytes);
      }
      return parseKubeconfig(readArchivedFile(Buffer.concat(chunks), "kubeconfig").toString());
    });
  }

  /** Sends a configuration to a node that proves who it is. */
  apply(config: string, mode: keyof typeof ApplyMode, dryRun = false): Promise<ApplyReply_Item> {
    return this.call(methods.applyConfiguration, {
      data: Buffer.from(config),
      mode: ApplyMode[mode],
      dryRun,
    });
  }

  /** Sends a configuration over unverified TLS. A node in maintenance mode takes no mode but its own. */
  async applyToBlank(config: string): Promise<ApplyReply_Item> {
    const first = { data: Buffer.from(config), mode: ApplyMode.AUTO, dryRun: false };
    try {
      const reply = await this.#unverified.unary(methods.applyConfiguration, first, { signal: this.signal });
      return soleItem(`ApplyConfiguration on ${this.name}`, reply);
    } catch (error) {
      // Up to Talos 1.12 this is the answer to what it cannot parse. Each repeat would expose the secrets again.
      if (!(error instanceof GrpcError) || error.code !== "UNKNOWN" || isConnectionFailure(error))
        throw error;
      throw new Error(
        `Node ${this.name} refused the configuration: ${error.details}\nCheck that it is written for the version of Talos that the node booted.`,
      );
    }
  }

  /** Wipes the volumes and keeps the installed system. An empty list would wipe the whole disk. */
  async reset(
    { graceful, reboot }: { graceful: boolean; reboot: boolean },
    volumes: string[],
  ): Promise<void> {
    const systemPartitionsToWipe = volumes.map((label) => ({ label, wipe: true }));
    await this.call(methods.reset, { graceful, reboot, systemPartitionsToWipe });
  }

  /** Any unary call, to a configured node. */
  call<Request, T extends Item>(
    method: GrpcMethod<Request, { messages: T[] }>,
    request: Request,
    timeout?: number,
  ): Promise<T> {
    return this.#explaining(async () => {
      const reply = await this.#verified.unary(method, request, { ...this.#options(), timeout });
      return soleItem(`${method.path.split("/").at(-1)} on ${this.name}`, reply);
    });
  }

  /** A stream that may be long, from a node that has answered before. */
  stream<Request, T>(method: GrpcMethod<Request, T>, request: Request, timeout: number): AsyncIterable<T> {
    return this.#verified.stream(method, request, { ...this.#options(), timeout });
  }

  /** All the messages of a stream. With `evenBlank`, for what is no secret, a node in maintenance mode is asked too. */
  async collect<Request, T>(
    method: GrpcMethod<Request, T>,
    request: Request,
    { evenBlank = false } = {},
  ): Promise<T[]> {
    try {
      return await this.#explaining(() => gather(this.#verified.stream(method, request, this.#options())));
    } catch (error) {
      if (!evenBlank || !isBlank(error)) throw error;
      return gather(this.#unverified.stream(method, request, { signal: this.signal }));
    }
  }

  /** A later call connects again. */
  close(): void {
    this.#verified.close();
    this.#unverified.close();
  }

  #options(): { signal: AbortSignal; metadata: Record<string, string> } {
    return { signal: this.signal, metadata: this.target.node ? { node: this.target.node } : {} };
  }

  /** To a verifying client, maintenance mode and a wrong certificate authority look alike. */
  async #explaining<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      if (!isUntrustedServer(error)) throw error;
      throw (
        (await detectMaintenance(this.#unverified, this.target, this.signal)) ??
        new NotYet(`${error.message}. Check that the certificate authority is this node's.`)
      );
    }
  }

  #checkServer({ subject }: X509Certificate): Error | undefined {
    if (this.#pinned && subject !== this.#server) {
      return new Error(
        `${subject} answered in place of ${this.#server}. If the endpoint leads to several nodes, set node`,
      );
    }
    this.#server = subject;
    return undefined;
  }
}
