// Finds what a trial has left in a service, with no knowledge of that service. The relay has every reply, even
// those that it withheld. Played back to `create`, a reply becomes the state that the provider would have stored,
// and `read` then says whether that object is still there.
import { messageOf } from "../../async/message.js";
import { identityOf } from "../../lifecycle/reconcile/identity.js";
import { typeOf } from "../../schema/attribute.js";
import { identical } from "../../values/fingerprint.js";
import { toPlain } from "../../values/plain.js";
import type { Instance, Stored } from "../harness/instance.js";
import { type Exchange, Traffic } from "../server/traffic.js";
import { newInstance } from "./harness-engine.js";
import type { Scene } from "./scene.js";

/** The request of a create that makes the object, and the exchanges that lead up to it. */
interface Making {
  readonly request: string;
  readonly before: readonly Exchange[];
}

/** More objects than this with one identity are taken for one that `delete` does not remove. */
const mostNamesakes = 20;

const succeeded = ({ reply }: Exchange): boolean => reply.status < 300;

/** Knows of the objects that trials make in one lasting service, and can look for them and remove them. */
export class Witness {
  /** Why it cannot tell what is left, if it cannot. */
  blindness: string | undefined;
  readonly #origin: Instance;
  readonly #traffic: Traffic;
  /** The state that finds the object in every trial, if its whole identity is configured. */
  #named: Stored[] = [];
  #making: Making | undefined;
  #seen: Stored[] = [];

  constructor(private readonly scene: Scene) {
    this.#origin = newInstance(scene);
    this.#traffic = scene.relay?.traffic ?? new Traffic();
  }

  /** Creates and destroys the object with no fault, to learn how to find one. */
  async prepare(): Promise<void> {
    const { identity, root, read } = this.scene.resource;
    const first = await this.#create();
    const { stored } = first;
    const life = this.#traffic.exchanges;
    const changes = life.filter((exchange) => succeeded(exchange) && !/^(GET|HEAD) /.test(exchange.request));
    await first.destroy();

    if (!read) this.blindness = "it has no read handler";
    else if (await this.#find(stored)) this.blindness = "read still finds the object after a destroy";
    else if (identity.length > 0 && !identity.some((name) => root.attributes[name]?.computed)) {
      this.#named = [stored];
    } else {
      // A name that several requests share, as in GraphQL, does not say which replies are those of a create.
      const isUnique = (name: string): boolean => life.filter(({ request }) => request === name).length === 1;
      for (const { request } of changes)
        if (isUnique(request)) this.#making ??= await this.#tryMaking(request);
      if (!this.#making)
        this.blindness = "no single HTTP request of its create could be shown to make the object";
    }
  }

  /** Forgets the last trial. */
  reset(): void {
    this.#seen = [];
    this.#traffic.exchanges = [];
  }

  /** Notes what a trial's state holds. */
  note(stored: Stored | undefined): void {
    if (stored) this.#seen.push(stored);
  }

  /** The identities of this trial's objects that still exist, and whether the service made more than one. */
  async leftovers(): Promise<{ identities: string[]; duplicated: boolean }> {
    const identities = new Set<string>();
    for (const stored of await this.#states()) {
      const found = await this.#find(stored);
      if (found) identities.add(this.#describe(found));
    }
    return { identities: [...identities], duplicated: this.#made().length > 1 };
  }

  /** Destroys this trial's objects, so that the next trial starts as the first did. */
  async sweep(): Promise<void> {
    for (const stored of await this.#states()) {
      for (let count = 0; count < mostNamesakes; count++) {
        const found = await this.#find(stored);
        await found?.destroy();
        if (!found || this.blindness) break;
      }
    }
  }

  #describe({ stored }: Instance): string {
    const identity = identityOf(this.scene.resource, stored.state);
    const exact = (_key: string, value: unknown): unknown => (typeof value === "bigint" ? `${value}` : value);
    return identity === null ? "one with no identity" : JSON.stringify(toPlain(identity), exact);
  }

  #made(): Exchange[] {
    return this.#traffic.exchanges.filter(
      (made) => made.request === this.#making?.request && succeeded(made),
    );
  }

  async #states(): Promise<Stored[]> {
    const states = [...this.#named, ...this.#seen];
    const made = this.#made();
    // A single reply is that of the object which the state held.
    if (!this.#making || (made.length === 1 && this.#seen.length > 0)) return states;
    for (const exchange of made) states.push(await this.#playBack([...this.#making.before, exchange]));
    return states;
  }

  async #find(stored: Stored): Promise<Instance | undefined> {
    const instance = this.#origin.twin(stored);
    await instance.refresh();
    return instance.stored.state === null ? undefined : instance;
  }

  /** Makes a new object, of which the relay's record then starts. */
  async #create(): Promise<Instance> {
    const instance = this.#origin.twin();
    this.reset();
    try {
      await instance.apply(this.scene.subject.create);
      return instance;
    } catch (cause) {
      await instance.destroy().catch(() => {});
      throw new Error(`With no fault, the create failed: ${messageOf(cause)}`, { cause });
    }
  }

  /** What a create stores when these exchanges answer it. One that fails may still have made a checkpoint. */
  async #playBack(exchanges: readonly Exchange[]): Promise<Stored> {
    const instance = this.#origin.twin();
    this.#traffic.playback = [...exchanges];
    await instance.apply(this.scene.subject.create).catch(() => {});
    this.#traffic.playback = [];
    return instance.stored;
  }

  /** Tests a request both ways: its reply must lead to the object while that exists, and to none afterwards. */
  async #tryMaking(request: string): Promise<Making | undefined> {
    const { resource } = this.scene;
    const instance = await this.#create();
    const { exchanges } = this.#traffic;
    const script = exchanges.slice(0, exchanges.findIndex((exchange) => exchange.request === request) + 1);
    const key = ({ state }: Stored): Stored["state"] => identityOf(resource, state) ?? state;

    const copy = await this.#playBack(script);
    const isSame = identical(key(copy), key(instance.stored), typeOf(resource.root));
    await instance.destroy();
    await (await this.#find(copy))?.destroy();
    if (!isSame) return undefined;

    const another = await this.#find(await this.#playBack(script));
    await another?.destroy();
    return another ? undefined : { request, before: script.slice(0, -1) };
  }
}
