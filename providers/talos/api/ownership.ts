// A mark on a node that says which resource manages it. It lives in the META partition, under one of the keys
// that Talos leaves to its users, so the machine configuration stays byte for byte the user's.
import { GrpcError } from "../../shared/net/transport.js";
import { isConnectionFailure, NotYet } from "./failures.js";
import { methods } from "./methods.js";
import type { NodeClient } from "./node-client.js";
import { kinds, listResources } from "./resources.js";

/** The last first, as the least likely to be wanted for something else. */
const USER_KEYS = [0x0e, 0x0d, 0x0c];
const PREFIX = "terrasmith:";

/** The identities of the nodes that an operation of this process is at work on, by whatever address. */
const occupied = new Set<string>();
/** By identity, the owners that this process could not write down. They hold for one apply. */
const unwritten = new Map<string, string>();

/** A random name that a node gives itself when it is configured, and that a reset wipes. */
export async function readIdentity(client: NodeClient): Promise<string | undefined> {
  return (await listResources(client, kinds.identities))?.get("local")?.value;
}

/** One operation's hold on a node. Talos has no lock, so this keeps a reset and a takeover from overlapping. */
export class Ownership {
  /** As of the last `inspect`, like `owner`. */
  identity: string | undefined;
  owner: string | undefined;
  /** The key that has our mark, or else a free one. */
  #key: number | undefined;

  constructor(private readonly client: NodeClient) {}

  /** Holds the node until `release`, and reads its mark. Throws `NotYet` while another operation holds it. */
  async inspect(): Promise<void> {
    const identity = await readIdentity(this.client);
    this.release();
    if (identity !== undefined && occupied.has(identity)) {
      this.identity = undefined;
      throw new NotYet(`Another resource is at work on node ${this.client.name}.`);
    }
    this.identity = identity;
    this.owner = this.#key = undefined;
    if (identity === undefined) return;
    occupied.add(identity);

    const meta = await listResources(this.client, kinds.metaKeys);
    const textAt = (key: number): string | undefined => meta?.get(`0x0${key.toString(16)}`)?.value;
    const ours = USER_KEYS.find((key) => textAt(key)?.startsWith(PREFIX));
    this.#key = meta && (ours ?? USER_KEYS.find((key) => textAt(key) === undefined));
    // META outlives a reset, so a mark counts only with the identity that it was written for.
    const [, markedIdentity, owner] = (ours === undefined ? undefined : textAt(ours))?.split(":") ?? [];
    this.owner = unwritten.get(identity) ?? (markedIdentity === identity ? owner : undefined);
  }

  /** Gives the inspected node an owner, or none. Some nodes cannot hold a mark, such as one in a container. */
  async mark(owner: string | undefined): Promise<void> {
    const { identity } = this;
    if (identity === undefined) return;
    unwritten.delete(identity);
    if (!(await this.#write(owner && `${PREFIX}${identity}:${owner}`)) && owner)
      unwritten.set(identity, owner);
  }

  release(): void {
    if (this.identity !== undefined) occupied.delete(this.identity);
    this.identity = undefined;
  }

  async #write(text: string | undefined): Promise<boolean> {
    const key = this.#key;
    if (key === undefined) return false;
    const method = text === undefined ? methods.metaDelete : methods.metaWrite;
    try {
      await this.client.call(method, { key, value: Buffer.from(text ?? "") });
      return true;
    } catch (error) {
      if (!(error instanceof GrpcError) || isConnectionFailure(error) || error.code === "UNAUTHENTICATED")
        throw error;
      return false;
    }
  }
}
