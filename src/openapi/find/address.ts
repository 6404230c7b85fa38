// Where a resource's requests go, and which attributes find its object.
import { type Attribute, type Note, type Resource, type Route, Unmappable } from "../model.js";
import type { Operation } from "../read/operations.js";
import type { Bodies } from "./bodies.js";
import { type Group, outline, parametersIn } from "./groups.js";
import { keyOf } from "./key.js";
import { type FoundListing, listingOf } from "./listing.js";
import { attributeName, snakeCase } from "./names.js";
import { attributesIn, Routes } from "./routes.js";
import { wiresOf } from "./values.js";

/** The routes of a resource, and the attributes in them. */
export interface Address
  extends Pick<Resource, "create" | "read" | "update" | "delete" | "list" | "identity"> {
  /** The attribute that is last in the identity. */
  readonly key: string;
  /** The service's name for it, unless it is only in the path. */
  readonly keyWire: string | undefined;
  readonly parameters: readonly Attribute[];
}

/** Throws `Unmappable` if the object could not be found again for certain. */
export function addressOf(
  group: Group & Record<"create" | "delete", Operation>,
  bodies: Bodies,
  note: Note,
): Address {
  const { views } = bodies;
  const isKeyInPath = outline(group.create.path) === outline(group.path);
  const keyWire = isKeyInPath ? undefined : keyOf(group, views.read, views.create);
  const keyName = keyWire && (group.marks.fields?.[keyWire]?.name ?? attributeName(keyWire, true));
  const last = isKeyInPath && attributeName(parametersIn(group.path).at(-1) ?? "", true);
  // A parent's {id} or {name} is not the object's own. Any other name that both have is the same thing.
  const own = wiresOf(views)
    .map(snakeCase)
    .filter((name) => /^(id|name|slug|key)$/.test(name) && name !== last);

  const routes = new Routes(group, note, keyName, own);
  const remove = routes.to(group.delete);
  const get = group.read && { ...routes.to(group.read), replyWithin: bodies.readWithin };
  const create = {
    ...routes.to(group.create),
    bodyWithin: bodies.createWithin,
    replyWithin: bodies.createdWithin,
  };
  const update = bodies.update && { ...routes.to(bodies.update), bodyWithin: bodies.updateWithin };
  const parameters = routes.attributes;
  const list = listFor(group, routes, attributesIn(create));

  const key = keyName ?? attributesIn(create)[parametersIn(group.path).length - 1] ?? "";
  const finders = [remove, get ?? list?.route, update].flatMap((route: Route | undefined) =>
    route ? attributesIn(route) : [],
  );
  const identity = [...new Set(finders)].filter((name) => name !== key).concat(key);
  const read = get ?? { listedBy: listedBy(group, list, keyWire) };
  return { create, read, update, delete: remove, list, identity, key, keyWire, parameters };
}

/** The list, if it can be asked for with what a create knows. Its data source reports one that cannot be mapped. */
function listFor(group: Group, routes: Routes, known: readonly string[]): FoundListing | undefined {
  try {
    const list = group.list && listingOf(group.list, routes, () => {});
    return list && attributesIn(list.route).every((name) => known.includes(name)) ? list : undefined;
  } catch (error) {
    if (error instanceof Unmappable) return undefined;
    throw error;
  }
}

function listedBy(group: Group, list: FoundListing | undefined, keyWire: string | undefined): string {
  if (!list?.isWhole) {
    throw new Unmappable("nothing reads one of them, and its list cannot be read to the end for certain");
  }
  const member = keyWire ?? keyOf(group, list.item, undefined);
  if (list.item.properties.has(member)) return member;
  throw new Unmappable(`nothing reads one of them, and its list does not show ${member}`);
}
