// Prodvana finds every object by its name, and a write by name creates or overwrites. These guard such writes.
import { AlreadyExistsError, type Context, ProviderError, t } from "terrasmith";
import type { ProdvanaClient } from "../api/client.js";

/** What the handlers of every kind of type have in common. */
export type ClientContext = Context & { readonly client: ProdvanaClient };

export function nameProblem(name: string): string | undefined {
  return /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/.test(name)
    ? undefined
    : "must be 1 to 63 lower-case letters, digits and hyphens, start with a letter and not end with a hyphen";
}

/** The name of an object of any kind. */
export const objectName = t.string().check(nameProblem);

export const linkedId = t
  .string()
  .computed()
  .nullable()
  .stable()
  .describe(
    "The `id` that this resource last applied or imported. A destroy spares an object of the same name that has another.",
  );

interface Ids {
  readonly id?: string | undefined;
  readonly linked_id?: string | undefined;
}

/** A refresh finds an object by its name, so `id` can become that of one which another resource has made. */
export function linkedIdOf(state: Ids): string | undefined {
  return state.linked_id ?? state.id;
}

/** The two ids, once a refresh has found an object with this one. */
export function refreshedIds(state: Ids, id: string): { id: string; linked_id: string } {
  return { id, linked_id: linkedIdOf(state) ?? id };
}

/** Plans an update that takes over an object which was made anew under the same name. */
export function plannedLinkedId(state: Ids | undefined): string | undefined {
  return state && linkedIdOf(state) !== state.id ? state.id : undefined;
}

/** One name in the service, and the way to whatever has it. */
export interface Named<Found extends { readonly id: string }> {
  /** As in `Runtime "main"`. */
  readonly title: string;
  find(): Promise<Found | undefined>;
}

export async function requireNamed<Found extends { id: string }>({
  title,
  find,
}: Named<Found>): Promise<Found> {
  const found = await find();
  if (found) return found;
  throw new ProviderError(`${title} does not exist in Prodvana.`, { path: "name" });
}

interface Creation<Found, Result> {
  /** Says that the name is taken. By default, that the object can be imported. */
  refusal?(existing: Found): AlreadyExistsError;
  send(): Promise<Result>;
  /** Called once the object exists, or may. */
  checkpoint(): void;
}

/** The write would overwrite an object of the same name, so the name is checked first. */
export async function createNamed<Found extends { id: string }, Result>(
  { title, find }: Named<Found>,
  { refusal, send, checkpoint }: Creation<Found, Result>,
): Promise<Result> {
  const existing = await find();
  if (existing) {
    throw (
      refusal?.(existing) ??
      new AlreadyExistsError(`${title} already exists. Choose another name, unless it is this one.`)
    );
  }
  let mayExist = true;
  try {
    return await send();
  } catch (error) {
    // The reply may have been lost, and a refusal may still have stored the object.
    mayExist = await find().then(Boolean, () => true);
    throw error;
  } finally {
    if (mayExist) checkpoint();
  }
}

/** The refusal of a name that objects of several types share. */
export function nameTaken(
  kind: string,
  { name, type }: { name: string; type: string },
  importable: boolean,
): AlreadyExistsError {
  const taken = `Prodvana already has a ${kind} named "${name}", of type ${type}.`;
  return new AlreadyExistsError(
    `${taken} Choose another name${importable ? ", unless it is this one" : ""}.`,
    { importable },
  );
}

/** Guards a write by name against an object that was removed, or replaced, since the plan. */
export async function confirmNamed<Found extends { id: string }>(
  { title, find }: Named<Found>,
  { id }: Ids,
): Promise<Found> {
  const found = await find();
  if (found && found.id === id) return found;
  throw new ProviderError(`${title} was removed or replaced after the plan was made. Plan again.`);
}

/** Removes the object, unless it is gone or another has taken its name. */
export async function removeNamed(
  { title, find }: Named<{ id: string }>,
  { state, warn }: Pick<Context, "warn"> & { readonly state: Ids },
  remove: () => Promise<void>,
): Promise<void> {
  const found = await find();
  if (!found) return;
  if (found.id === (linkedIdOf(state) ?? found.id)) return remove();
  warn(
    `${title} was kept, because it is not the one that this resource linked.\n` +
      "That one is gone already. To remove this one too, import it and destroy it.",
  );
}

/** The service looks up ids as well as names. */
export function assertNotId(kind: string, name: string, found: { name: string } | undefined): void {
  if (found === undefined || found.name === name) return;
  throw new ProviderError(`"${name}" is the id of ${kind} "${found.name}", and cannot serve as a name.`, {
    path: "name",
  });
}

/** For a name that now belongs to an object of another type. */
export function wrongType(title: string, found: string, wanted: string): ProviderError {
  return new ProviderError(
    `${title} is of type ${found}, not ${wanted}. Check the name. ` +
      'If it was replaced outside Terraform, forget the old one with "terraform state rm".',
    { path: "name" },
  );
}
