// Makes a resource of a group of operations.
import { type Attribute, type Note, type Resource, type Route, Unmappable } from "../model.js";
import { MarkError } from "../read/marks.js";
import type { Operation } from "../read/operations.js";
import { isScalar, propertyOf, type Schema } from "../read/schema.js";
import { type Address, addressOf } from "./address.js";
import { attributesOf } from "./attributes.js";
import { type Bodies, bodiesOf } from "./bodies.js";
import type { Group } from "./groups.js";
import { attributeName } from "./names.js";
import { withSecrets } from "./secrets.js";
import { wiresOf } from "./values.js";

/** Gives the path at which a 202's job can be watched. */
export type JobFinder = (operation: Operation) => string | undefined;

/** Throws `Unmappable` if the group cannot be a resource that is safe to use. */
export function resourceOf(group: Group, jobOf: JobFinder, note: Note): Resource {
  const { create, delete: remove } = group;
  if (!create) throw new Unmappable("nothing creates it; bind a create in an overlay if something does");
  if (!remove) throw new Unmappable("nothing deletes it, so a destroy would leave it behind");
  if (!(group.read ?? group.list)) throw new Unmappable("nothing reads it; bind a read in an overlay");
  if (remove.body?.required.size) throw new Unmappable(`${remove.label} requires a body`);
  const bodies = bodiesOf({ ...group, create }, note);
  const { key, keyWire, parameters, ...address } = addressOf(
    { ...group, create, delete: remove },
    bodies,
    note,
  );

  const inPath = wiresOf(bodies.views).filter((wire) =>
    parameters.some(({ name }) => name === attributeName(wire, true)),
  );
  const members = membersOf(group, bodies, { parameters, inPath }, note);
  const own = members.find(({ wire, name }) => wire === keyWire && name === key);
  if (keyWire !== undefined && !own)
    throw new Unmappable(`its key ${keyWire} is skipped, or has another attribute's name`);
  const isNamed = !own || own.mode === "required";
  if (!isNamed && !address.list)
    note("", "has no usable list, so a create whose reply is lost is reported, and its object is not found");
  const renames = Boolean(isNamed && own?.inUpdate && !own.replace && bodies.hasOwnUpdate && group.read);

  const keys = own ? [keyAttribute(own, renames)] : [];
  const attributes = [
    ...parameters.map((one) => ({
      ...one,
      replace: true,
      unreadable: !address.identity.includes(one.name),
      keepIfOmitted: renames,
      marks: group.marks.fields?.[one.name],
    })),
    ...keys,
    ...withSecrets(
      members.filter((one) => one !== own),
      [...parameters, ...keys],
      bodies,
    ),
  ];
  const repeated = inPath.map((wire): [string, string] => [wire, attributeName(wire, true)]);
  const unsentKey = keys
    .filter((one) => !one.inUpdate)
    .map(({ wire = key }): [string, string] => [wire, key]);
  const completed = (route: Route, body?: Schema, known = repeated): Route => ({
    ...route,
    job: jobOf(route.operation),
    repeats: Object.fromEntries(
      known.filter(([wire]) => body?.required.has(wire) && !propertyOf(body, wire)?.facts.readOnly),
    ),
  });
  const updates = attributes.some((one) => one.inUpdate && !one.replace);
  return {
    ...address,
    name: group.name,
    path: group.path,
    description: bodies.description ?? create.summary,
    deprecated: create.deprecated,
    attributes,
    isNamed,
    renames,
    unique: uniqueOf(group, attributes),
    startsJob: bodies.startsJob,
    merges: bodies.updating.style === "merge",
    create: completed(address.create, bodies.views.create),
    update:
      address.update && updates
        ? completed(address.update, bodies.views.update, [...repeated, ...unsentKey])
        : undefined,
    delete: completed(address.delete),
  };
}

/** The attributes from the object's JSON. `inPath` are its members that a parameter stands for already. */
function membersOf(
  { marks: { fields = {} }, noun, name, path }: Group,
  { views, updating }: Bodies,
  { parameters, inPath }: Pick<Address, "parameters"> & { inPath: string[] },
  note: Note,
): Attribute[] {
  const taken = parameters.map((one) => one.name);
  const marked = new Set(taken);
  const members = attributesOf(views, { noun, note, marked, fields, taken, without: inPath, updating });
  for (const wire of inPath) {
    const read = propertyOf(views.read, wire);
    if (read && !isScalar(read))
      note(wire, "is the parameter of the path, and not the member of that name in replies");
  }
  const stranger = Object.keys(fields).find((field) => !marked.has(field));
  if (stranger === undefined) return members;
  throw new MarkError(`In ${path}, x-terrasmith.fields has "${stranger}", which ${name} does not have.`);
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

/** In the order in which they are taken for an object's name. */
const nameLike = "name slug key title username label display_name tag email hostname domain".split(" ");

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
