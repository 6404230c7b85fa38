// What a resource's operations send and give, without their wrappers.
import { type Note, Unmappable } from "../model.js";
import { isJson, type Operation } from "../read/operations.js";
import { descriptionOf, type Schema } from "../read/schema.js";
import type { Updating } from "./behaviour.js";
import { itemsOf, unwrap } from "./envelopes.js";
import { type Group, outline } from "./groups.js";
import { snakeCase } from "./names.js";
import type { Views } from "./values.js";

/** The bodies and replies of one resource. Each `Within` is the member that one of them is wrapped in. */
export interface Bodies {
  readonly views: Views;
  /** The reply of the create, if that is the object. */
  readonly created: Schema | undefined;
  readonly description: string | undefined;
  readonly createWithin: string | undefined;
  readonly createdWithin: string | undefined;
  readonly readWithin: string | undefined;
  readonly updateWithin: string | undefined;
  readonly startsJob: boolean;
  /** The update, unless its body is one that no handler can write. */
  readonly update: Operation | undefined;
  /** Whether the update has a body of its own, and not just that of the create or the read. */
  readonly hasOwnUpdate: boolean;
  readonly updating: Updating;
}

function problemWith({ label, mediaType, body }: Operation): string | undefined {
  if (mediaType !== undefined && !isJson(mediaType))
    return `${label} takes ${mediaType}, and not a JSON object`;
  return body && body.kind !== "object" && body.kind !== "any"
    ? `the body of ${label} is not an object`
    : undefined;
}

const namesOf = (schema: Schema | undefined): string[] => [...(schema?.properties.keys() ?? [])].sort();

/** Throws `Unmappable` if the create cannot be written. */
export function bodiesOf(group: Group & { readonly create: Operation }, note: Note): Bodies {
  const { noun, create } = group;
  const problem = problemWith(create);
  if (problem) throw new Unmappable(problem);
  if (create.body?.properties.size === 0 && outline(create.path) !== outline(group.path)) {
    throw new Unmappable(`the body of ${create.label} has no described properties`);
  }
  if (create.reply?.kind === "array" && outline(create.path) !== outline(group.path)) {
    throw new Unmappable(`${create.label} gives a list, and not one new object`);
  }
  const read = group.read
    ? unwrap(group.read.reply, noun)
    : { schema: itemsOf(group.list?.reply)?.item, within: undefined };
  if (read.schema && read.schema.kind !== "object" && read.schema.kind !== "any")
    throw new Unmappable(`${group.read?.label} does not give an object`);
  const bodyOf = (operation: Operation | undefined): ReturnType<typeof unwrap> => {
    const inner = unwrap(operation?.body, noun);
    return inner.within !== undefined && read.schema?.properties.has(inner.within)
      ? { schema: operation?.body }
      : inner;
  };

  const obstacle = group.update && problemWith(group.update);
  if (obstacle) note("", `has no update, since ${obstacle}; a change is refused, and does not replace it`);
  const update = obstacle || !group.update?.body ? undefined : group.update;
  const sent = bodyOf(create);
  // A body that is not described is no sign that nothing can be changed.
  const changed = update?.body?.properties.size === 0 ? sent : bodyOf(update);
  const created = unwrap(create.reply, noun);
  // A link between two objects is named by its path, and may be answered with no body at all.
  const isLink = read.schema === undefined && outline(create.path) === outline(group.path);
  const object =
    !isLink && !read.schema?.properties.size
      ? created.schema?.properties.size
        ? created.schema
        : sent.schema
      : read.schema;
  const accepted = unwrap(create.accepted?.reply, noun).schema;
  const shows = namesOf(sent.schema).filter(
    (name) => accepted?.properties.has(name) && !/^(id|status|state|type)$/.test(name),
  );
  const startsJob = create.accepted !== undefined && shows.length === 0;

  const isMerge = group.marks.merge ?? /merge-patch/.test(update?.mediaType ?? "");
  const mayChangeElsewhere = (wire: string): boolean =>
    Boolean(obstacle) ||
    (group.update !== undefined && !group.update.body && group.update !== create) ||
    group.otherChanges.some(({ path, method, body }) => {
      const last = snakeCase(path.replace(/\/$/, "").split("/").at(-1) ?? "");
      return (
        last === snakeCase(wire) ||
        ((method !== "POST" || outline(path) === outline(group.path)) && body?.properties.has(wire))
      );
    });
  return {
    views: { create: sent.schema, update: changed.schema, read: object },
    created: startsJob ? undefined : created.schema,
    description: descriptionOf(object),
    createWithin: sent.within,
    createdWithin: created.schema ? created.within : read.within,
    readWithin: read.within,
    updateWithin: changed.within,
    startsJob,
    update,
    hasOwnUpdate: ![sent.schema, object].some((other) => other?.properties === changed.schema?.properties),
    updating: {
      style: !update ? "none" : isMerge ? "merge" : update.method === "PUT" ? "put" : "patch",
      mayChangeElsewhere,
    },
  };
}
