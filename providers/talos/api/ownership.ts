// A mark on a node that says which resource manages it.
import { NotYet } from "./failures.js";
import { Notes, readIdentity } from "./meta.js";
import type { NodeClient } from "./node-client.js";

/** The identities of the nodes that an operation of this process is at work on, by whatever address. */
const occupied = new Set<string>();
/** By identity, the owners that this process could not write down. They hold for one apply. */
const unwritten = new Map<string, string>();

/** One operation's hold on a node. Talos has no lock, so this keeps a reset and a takeover from overlapping. */
export class Ownership {
  /** As of the last `inspect`, like `owner`. */
  identity: string | undefined;
  owner: string | undefined;
  #notes: Notes | undefined;

  constructor(private readonly client: NodeClient) {}

  /** Holds the node until `release`, and reads its mark. Throws `NotYet` while another operation holds it. */
  async inspect(): Promise<void> {
    const identity = await readIdentity(this.client);
    this.release();
    this.owner = undefined;
    if (identity === undefined) return;
    if (occupied.has(identity)) throw new NotYet(`Another resource is at work on node ${this.client.name}.`);
    this.identity = identity;
    occupied.add(identity);
    this.#notes = await Notes.read(this.client, identity);
    this.owner = unwritten.get(identity) ?? this.#notes.get("owner");
  }

  /** Gives the inspected node an owner, or none. */
  async mark(owner: string | undefined): Promise<void> {
    const { identity } = this;
    if (identity === undefined) return;
    unwritten.delete(identity);
    if (!(await this.#notes?.set("owner", owner)) && owner) unwritten.set(identity, owner);
  }

  release(): void {
    if (this.identity !== undefined) occupied.delete(this.identity);
    this.identity = undefined;
  }
}
