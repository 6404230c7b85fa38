// Terraform destroys an object before it creates its replacement, so what OCM would refuse must be found at plan.
import { type Context, ProviderError } from "terrasmith";
import { listMachineTypes } from "../api/catalog.js";
import type { Connection, RequestContext } from "../api/connection.js";
import type { HandlerContext } from "./waits.js";

type Planning = Context & { client(): Promise<Connection | undefined> };

/** Lets a `plan` hook send requests. Gives nothing while the provider's configuration is unknown. */
export async function withClient(context: Planning): Promise<HandlerContext | undefined> {
  const client = await context.client();
  return client && { ...context, client };
}

/**
 * Tells which plans replace an object. For `-replace`, `replace_triggered_by` and a taint, Terraform only asks
 * for the plan of a new object. But that run has refreshed or planned the old one first, under the same name.
 */
export class Replacements<Stored, Name extends keyof Stored> {
  /** Each run of Terraform has a client of its own. */
  readonly #seen = new WeakMap<Connection, Map<string, Stored>>();

  /** `names` are the attributes in which no two objects can agree. */
  constructor(private readonly names: readonly Name[]) {}

  /** Records an object that a refresh has found. */
  note({ client }: RequestContext, stored: Stored): void {
    this.#seen.set(client, (this.#seen.get(client) ?? new Map()).set(this.#key(stored), stored));
  }

  /** The object that a plan replaces, if any. It is given once, though Terraform plans a replacement twice. */
  replacedBy(
    service: RequestContext,
    plan: { config: { [K in Name]?: unknown }; state: Stored | undefined; replacing: boolean },
  ): Stored | undefined {
    const { config, state, replacing } = plan;
    if (state && !replacing) {
      this.note(service, state);
      return undefined;
    }
    const seen = this.#seen.get(service.client);
    const key = this.#key(state ?? config);
    const replaced = state ?? seen?.get(key);
    seen?.delete(key);
    return replaced;
  }

  #key(values: { [K in Name]?: unknown }): string {
    return JSON.stringify(this.names.map((name) => values[name]));
  }
}

/** The error for a replacement whose second half would fail. */
export function cannotReplace(path: string | string[], cause: string): ProviderError {
  return new ProviderError(
    `${cause}\nThe plan is refused, since Terraform would destroy the old object first.`,
    { path },
  );
}

/** Refuses an id that `list` does not give, and names the nearest that it does. An unknown or empty id passes. */
export async function assertOffered(path: string, id: unknown, list: () => Promise<string[]>): Promise<void> {
  if (typeof id !== "string" || id === "") return;
  const offered = await list();
  if (offered.includes(id)) return;
  const sharedStart = (other: string): number => [...id, ""].findIndex((letter, at) => letter !== other[at]);
  const nearest = offered.toSorted((a, b) => sharedStart(b) - sharedStart(a)).slice(0, 10);
  const more = offered.length > nearest.length ? ` and ${offered.length - nearest.length} more` : "";
  throw cannotReplace(
    path,
    `OCM does not offer "${id}" as ${path} here. It offers ${nearest.join(", ") || "none"}${more}.`,
  );
}

/** `cloud` narrows the choice if it is known. */
export function assertMachineType(
  service: RequestContext,
  path: string,
  id: unknown,
  cloud: unknown,
): Promise<void> {
  return assertOffered(path, id, async () =>
    (await listMachineTypes(service))
      .filter((type) => typeof cloud !== "string" || type.cloud_provider === cloud)
      .map((type) => type.id),
  );
}

/** Refuses numbers of nodes, given by attribute, that are too few or cannot be spread over three zones. */
export function assertNodeCounts(
  counts: Record<string, unknown>,
  { multiAz, fewest }: { multiAz: unknown; fewest: number },
): void {
  for (const [path, count] of Object.entries(counts)) {
    if (typeof count !== "number") continue;
    if (count < fewest) throw cannotReplace(path, `${path} must be at least ${fewest}.`);
    if (multiAz === true && count % 3 !== 0) {
      throw cannotReplace(path, `${path} must be a multiple of 3 in a cluster with multi_az.`);
    }
  }
}
