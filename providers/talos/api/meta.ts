// Notes on a node. They live in the META partition, under the keys that Talos leaves to its users, so the machine
// configuration stays byte for byte the user's.
import { GrpcError } from "../../shared/net/transport.js";
import { isConnectionFailure } from "./failures.js";
import { methods } from "./methods.js";
import type { NodeClient } from "./node-client.js";
import { kinds, listResources } from "./resources.js";

/** The last first, as the least likely to be wanted for something else. */
const USER_KEYS = [0x0e, 0x0d, 0x0c];
const PREFIXES = { owner: "terrasmith:", upgrade: "terrasmith-upgrade:" };

type Topic = keyof typeof PREFIXES;

/** A random name that a node gives itself when it is configured, and that a reset wipes. */
export async function readIdentity(client: NodeClient): Promise<string | undefined> {
  return (await listResources(client, kinds.identities))?.get("local")?.value;
}

/** The notes of one node, as they were when they were read. */
export class Notes {
  private constructor(
    private readonly client: NodeClient,
    readonly identity: string | undefined,
    private readonly meta: ReadonlyMap<string, { value: string }> | undefined,
  ) {}

  static async read(client: NodeClient, known?: string): Promise<Notes> {
    const [identity, meta] = await Promise.all([
      known ?? readIdentity(client),
      listResources(client, kinds.metaKeys),
    ]);
    return new Notes(client, identity, identity === undefined ? undefined : meta);
  }

  /** META outlives a reset, so a note counts only with the identity that it was written for. */
  get(topic: Topic): string | undefined {
    const start = `${PREFIXES[topic]}${this.identity}:`;
    const text = this.#textAt(this.#keyOf(topic));
    return text?.startsWith(start) ? text.slice(start.length) : undefined;
  }

  /** Writes or removes a note, and says whether it could. Some nodes hold none, such as one in a container. */
  async set(topic: Topic, note: string | undefined): Promise<boolean> {
    const key = this.#keyOf(topic) ?? USER_KEYS.find((free) => this.#textAt(free) === undefined);
    if (!this.meta || key === undefined) return false;
    const method = note === undefined ? methods.metaDelete : methods.metaWrite;
    const value = Buffer.from(note === undefined ? "" : `${PREFIXES[topic]}${this.identity}:${note}`);
    try {
      await this.client.call(method, { key, value });
      return true;
    } catch (error) {
      if (!(error instanceof GrpcError) || isConnectionFailure(error) || error.code === "UNAUTHENTICATED")
        throw error;
      return false;
    }
  }

  #keyOf(topic: Topic): number | undefined {
    return USER_KEYS.find((key) => this.#textAt(key)?.startsWith(PREFIXES[topic]));
  }

  #textAt(key: number | undefined): string | undefined {
    return this.meta?.get(`0x0${key?.toString(16)}`)?.value;
  }
}
