// Makes a resource of a group of operations.
import { type Attribute, type Note, type Resource, type Route, Unmappable } from "../model.js";
import { MarkError } from "../read/marks.js";
import type { Operation } from "../read/operations.js";
import { propertyOf } from "../read/schema.js";
import { attributesOf } from "./attributes.js";
import { bodiesOf } from "./bodies.js";
import { itemsOf } from "./envelopes.js";
import { type Group, outline, parametersIn } from "./groups.js";
import { keyOf } from "./key.js";
import { listingOf } from "./listing.js";
import { attributeName, snakeCase } from "./names.js";
import { attributesIn, Routes } from "./routes.js";
import { withSecrets } from "./secrets.js";

/** Gives the path at which a 202's job can be watched. */
export type JobFinder = (operation: Operation) => string | undefined;

const nameLike = [
  "name",
  "slug",
  "key",
  "title",
  "username",
  "label",
  "display_name",
  "tag",
  "email",
  "hostname",
  "domain",
];

/** Throws `Unmappable` if the group cannot be a resource that is safe to use. */
export function resourceOf(group: Group, jobOf: JobFinder, note: Note): Resource {
  const { marks, noun, path } = group;
  if (!group.create)
    throw new Unmappable("nothing creates it; bind a create in an overlay if something does");
  if (!group.delete) throw new Unmappable("nothing deletes it, so a destroy would leave it behind");
  if (!group.read && !group.list)
    throw new Unmappable("nothing reads it; bind a read in an overlay if something does");
  if (group.delete.body?.required.size) throw new Unmappable(`${group.delete.label} requires a body`);
  const bodies = bodiesOf({ ...group, create: group.create }, note);
  const { views } = bodies;

  const isKeyInPath = outline(group.create.path) === outline(path);
  const keyWire = isKeyInPath ? undefined : keyOf(group, views.read, views.create);
  const sent = [views.create, views.update].flatMap((view) => [...(view?.properties.keys() ?? [])]);
  // A parent's {id} or {name} is not the object's own. Any other name that both have is the same thing.
  const ownNames = [...sent, ...(views.read?.properties.keys() ?? [])]
    .map(snakeCase)
    .filter((name) => ["id", ...nameLike].includes(name));
  const keyName = keyWire && (marks.fields?.[keyWire]?.name ?? attributeName(keyWire, true));
  const lastName = attributeName(parametersIn(path).at(-1) ?? "", true);
  const routes = new Routes(
    group,
    note,
    keyName,
    ownNames.filter((name) => !(isKeyInPath && name === lastName)),
  );
  const remove = routes.to(group.delete);
  const read = group.read && { ...routes.to(group.read), replyWithin: bodies.readWithin };
  const create = routes.to(group.create);
  const change = bodies.update && routes.to(bodies.update);
  const parameters = routes.attributes;
  const list = listFor(group, routes, attributesIn(create));

  const key =
    keyName ??
    attributesIn({ ...remove, parts: remove.parts.slice(0, parametersIn(group.delete.path).length * 2) }).at(
      -1,
    ) ??
    "";
  const identity = [
    ...new Set([remove, read ?? list?.route, change].flatMap((route) => (route ? attributesIn(route) : []))),
  ]
    .filter((name) => name !== key)
    .concat(key);
  const all = [...new Set([...sent, ...(views.read?.properties.keys() ?? [])])];
  const repeated = new Map(
    all.flatMap((wire) =>
      parameters
        .filter(({ name }) => name === attributeName(wire, true))
        .map(({ name }) => [wire, name] as const),
    ),
  );
  const marked = new Set<string>();
  const members = attributesOf(views, {
    noun,
    note,
    marked,
    fields: marks.fields ?? {},
    taken: parameters.map(({ name }) => name),
    without: [...repeated.keys()],
    updating: bodies.updating,
  });
  const stranger = Object.keys(marks.fields ?? {}).find(
    (name) => !marked.has(name) && !parameters.some((one) => one.name === name),
  );
  if (stranger !== undefined)
    throw new MarkError(
      `In ${path}, x-terrasmith.fields has "${stranger}", which ${group.name} does not have.`,
    );

  const own = members.find(({ wire }) => wire === keyWire && wire !== undefined);
  if (keyWire !== undefined && own?.name !== key)
    throw new Unmappable(`its key ${keyWire} is skipped, or has the name of another attribute`);
  const isNamed = isKeyInPath || own?.mode === "required";
  if (!isNamed && !list)
    note("", "has no usable list, so a create whose reply is lost is reported, and its object is not found");
  const renames = Boolean(isNamed && own?.inUpdate && !own.replace && bodies.hasOwnUpdate && read);
  const attributes = [
    ...parameters.map(
      (one): Attribute => ({
        ...one,
        replace: true,
        unreadable: !identity.includes(one.name),
        keepIfOmitted: renames,
        marks: marks.fields?.[one.name],
      }),
    ),
    ...(own ? [keyAttribute(own, renames)] : []),
    ...withSecrets(
      members.filter((one) => one !== own),
      parameters,
      bodies,
    ),
  ];
  const repeats = (body: typeof views.create): Route["repeats"] =>
    Object.fromEntries(
      [
        ...repeated,
        ...(own && body === views.update && !attributes.find(({ name }) => name === key)?.inUpdate
          ? [[own.wire, key] as const]
          : []),
      ].filter(([wire = ""]) => body?.required.has(wire) && !propertyOf(body, wire)?.facts.readOnly),
    );
  const updates = attributes.some((one) => one.inUpdate && !one.replace);
  return {
    name: group.name,
    path,
    description: bodies.description ?? group.create.summary,
    deprecated: group.create.deprecated,
    attributes,
    identity,
    isNamed,
    renames,
    unique: uniqueOf(group, attributes),
    create: {
      ...create,
      bodyWithin: bodies.createWithin,
      replyWithin: bodies.createdWithin,
      repeats: repeats(views.create),
      job: jobOf(group.create),
    },
    startsJob: bodies.startsJob,
    read: read ?? { listedBy: listedBy(group, list, keyWire) },
    update:
      change && updates
        ? {
            ...change,
            bodyWithin: bodies.updateWithin,
            repeats: repeats(views.update),
            job: jobOf(change.operation),
          }
        : undefined,
    merges: bodies.updating.style === "merge",
    delete: { ...remove, job: jobOf(group.delete) },
    list,
  };
}

function keyAttribute(key: Attribute, renames: boolean): Attribute {
  const plain = {
    ...key,
    sensitive: false,
    unreadable: false,
    nullable: false,
    refused: false,
    default: undefined,
    clear: undefined,
  };
  if (key.mode === "required") return { ...plain, replace: !renames, keepIfOmitted: true };
  if (key.inCreate && key.name !== "id")
    return { ...plain, mode: "chosen", replace: true, keepIfOmitted: false };
  return {
    ...plain,
    mode: "computed",
    facts: undefined,
    stable: true,
    replace: false,
    keepIfOmitted: false,
    inCreate: false,
    inUpdate: false,
  };
}

/** The list, if it can be asked for with what a create knows. */
function listFor(
  group: Group,
  routes: Routes,
  known: readonly string[],
): ReturnType<typeof listingOf> | undefined {
  try {
    const list = group.list && listingOf(group.list, routes, () => {});
    if (list && attributesIn(list.route).every((name) => known.includes(name))) return list;
  } catch (error) {
    if (!(error instanceof Unmappable)) throw error;
  }
  return undefined;
}

function listedBy(group: Group, list: ReturnType<typeof listFor>, keyWire: string | undefined): string {
  if (!list?.isWhole)
    throw new Unmappable("nothing reads one of them, and its list cannot be read to the end for certain");
  const item = itemsOf(group.list?.reply)?.item;
  const member = keyWire ?? keyOf(group, item, undefined);
  if (item?.properties.has(member)) return member;
  throw new Unmappable(`nothing reads one of them, and its list does not show ${member}`);
}

/** Its name, and whatever else cannot be left out or changed, since two objects may share a name. */
function uniqueOf({ marks, path }: Group, attributes: readonly Attribute[]): readonly string[] | undefined {
  const sent = attributes.filter(
    (one) => one.inCreate && !one.unreadable && !one.writeOnly && !one.sensitive,
  );
  const stranger = marks.unique?.find((name) => !sent.some((one) => one.name === name));
  if (stranger !== undefined)
    throw new MarkError(
      `In ${path}, x-terrasmith.unique has "${stranger}", which is not a readable attribute of its create.`,
    );
  const name = nameLike.flatMap((like) =>
    sent.filter((one) => one.name === like && one.kind === "string"),
  )[0];
  const isTelling = (one: Attribute): boolean =>
    one !== name &&
    (one.mode === "required" || one.replace === true) &&
    /^(string|integer|bigint|boolean)$/.test(one.kind) &&
    one.facts?.format !== "date-time";
  return marks.unique ?? (name && [name, ...sent.filter(isTelling)].map((one) => one.name));
}
