// Sorts operations into the five that make a type: those at an item's path, and at its collection's.
import { MarkError, type Role, roles, type TypeMarks, typeMarks } from "../read/marks.js";
import type { Operation } from "../read/operations.js";
import { type Json, objectAt } from "../read/parse.js";
import { itemsOf, unwrap } from "./envelopes.js";
import { claim, singular, snakeCase } from "./names.js";

/** The operations on one kind of object. */
export interface Group extends Partial<Record<Role, Operation | undefined>> {
  readonly name: string;
  /** The last word of its path, in the singular. */
  readonly noun: string;
  /** Of one item or, if there is only a list, of that. */
  readonly path: string;
  readonly marks: TypeMarks;
  /** Operations at or just below the item's path that change it, other than `update`. */
  readonly otherChanges: readonly Operation[];
}

/** A path without the names of its parameters, which differ from one operation to the next. */
export const outline = (path: string): string => path.replace(/\{[^}]*\}/g, "{}").replace(/(\.json|\/)$/, "");

/** The names of a path's parameters, in order. */
export const parametersIn = (path: string): string[] =>
  [...path.matchAll(/\{([^}]*)\}/g)].map(([, name = ""]) => name);

const parentOf = (path: string): string => path.replace(/\/[^/]*$/, "");
const wordsIn = (path: string): string[] =>
  outline(path)
    .split("/")
    .map((segment) => singular(snakeCase(segment)))
    .filter(Boolean);
const isItem = (path: string): boolean => path.endsWith("/{}");

/** Gives a group for each path of an item, and for each list that has none. */
export function groupsOf(description: Json, operations: readonly Operation[]): Group[] {
  const byPath = new Map<string, Operation[]>();
  const below = new Map<string, Operation[]>();
  for (const operation of operations) {
    const path = outline(operation.path);
    byPath.set(path, [...(byPath.get(path) ?? []), operation]);
    below.set(parentOf(path), [...(below.get(parentOf(path)) ?? []), operation]);
  }
  const at = (method: string, path: string): Operation | undefined =>
    byPath.get(path)?.find((one) => one.method === method);
  const listAt = (path: string): Operation | undefined =>
    [
      at("GET", path),
      ...["filter", "search", "list", "query"].map((verb) => at("POST", `${path}/${verb}`)),
    ].find((operation) => itemsOf(operation?.reply));
  const homeless = operations.filter(
    ({ method, path }) => method === "POST" && !byPath.has(`${outline(path)}/{}`),
  );

  function itemGroup(path: string, marks: TypeMarks): Omit<Group, "name"> {
    const item = outline(path);
    const noun = wordsIn(path).at(-1) ?? "item";
    const read = at("GET", item);
    const givesItem = ({ reply }: Operation): boolean =>
      Boolean(reply?.properties.size) &&
      unwrap(reply, noun).schema?.properties === unwrap(read?.reply, noun).schema?.properties;
    const elsewhere = homeless.filter(
      (one) => parametersIn(item).length === 1 && wordsIn(one.path).at(-1) === noun && givesItem(one),
    );
    const post = ["", "/create", "/new"].map((verb) => at("POST", parentOf(item) + verb)).find(Boolean);
    const put = at("PUT", parentOf(item));
    const atItem = at("PUT", item) ?? at("POST", item);
    const create =
      (isItem(parentOf(item)) ? undefined : post) ??
      (elsewhere.length === 1 ? elsewhere[0] : undefined) ??
      (put && givesItem(put) ? put : undefined) ??
      (at("PUT", item) && at("POST", item)) ??
      atItem;
    const changes = [
      at("PATCH", item),
      at("PUT", item),
      create?.method === "POST" && create.path === atItem?.path ? undefined : at("POST", item),
    ];
    const update = changes
      .filter((one) => one !== undefined)
      .sort((a, b) => coverage(b, create) - coverage(a, create))[0];
    const found = {
      create,
      read,
      update,
      delete: at("DELETE", item),
      list: isItem(parentOf(item)) ? undefined : listAt(parentOf(item)),
    };
    for (const role of roles)
      if (marks[role] !== undefined) found[role] = bound(marks[role], operations, path);
    if (!found.list && marks.list === undefined && found.create && !isItem(outline(found.create.path))) {
      found.list = listAt(outline(found.create.path));
    }
    const nearby = [...(byPath.get(item) ?? []), ...(below.get(item) ?? [])];
    const otherChanges = nearby.filter(
      (one) =>
        /^P/.test(one.method) &&
        one !== found.update &&
        one !== found.create &&
        !byPath.has(`${outline(one.path)}/{}`),
    );
    return { ...found, noun, path, marks, otherChanges };
  }

  const groups = [...byPath].flatMap(([path, here]): Omit<Group, "name">[] => {
    const spellings = [...new Set(here.map((operation) => operation.path))];
    const all = spellings.map((one) => ({
      one,
      marks: typeMarks(objectAt(objectAt(description.paths)[one]), one),
    }));
    const { one = path, marks = {} } = all.find((each) => Object.keys(each.marks).length > 0) ?? all[0] ?? {};
    if (isItem(path) && !(itemsOf(at("GET", path)?.reply, { bare: true }) && !at("DELETE", path)))
      return [itemGroup(one, marks)];
    const list = byPath.has(`${path}/{}`) ? undefined : at("GET", path);
    if (itemsOf(list?.reply))
      return [{ list, noun: wordsIn(path).at(-1) ?? "item", path: one, marks, otherChanges: [] }];
    if (Object.keys(marks).length === 0) return [];
    throw new MarkError(
      `In ${one}, x-terrasmith has no effect. Put it on the path of one item, which ends in a parameter.`,
    );
  });
  return named(groups);
}

/** How many of the create's properties an update can change. */
function coverage({ body }: Operation, create: Operation | undefined): number {
  const names = [...(create?.body?.properties.keys() ?? [])];
  return body?.kind === "array" ? -1 : names.filter((name) => body?.properties.has(name)).length;
}

function bound(given: string | false, operations: readonly Operation[], path: string): Operation | undefined {
  if (given === false) return undefined;
  const found = operations.find(({ label, id }) => label === given || id === given);
  if (found) return found;
  throw new MarkError(
    `In ${path}, x-terrasmith names "${given}", which is neither an operationId nor a method and a path.`,
  );
}

/** A type is named by the words of its path, so that a new path never renames an old type. */
function named(groups: readonly Omit<Group, "name">[]): Group[] {
  const taken = new Set<string>();
  for (const { marks, path } of groups) {
    if (marks.name && claim(marks.name, taken) !== marks.name)
      throw new MarkError(`In ${path}, the name ${marks.name} is given twice.`);
  }
  // Where names collide, what can be created goes first, and then the shorter path.
  const rank = (group: Omit<Group, "name">): number =>
    (group.create && group.delete ? 0 : 1000) + outline(group.path).length;
  return groups
    .toSorted((a, b) => rank(a) - rank(b))
    .map((group) => {
      const words = wordsIn(group.path).filter(
        (word, at, all) => !all[at + 1]?.startsWith(`${word}_`) && all[at + 1] !== word,
      );
      const plain =
        words.filter((word) => !/^(api|rest|v?\d+([a-z]+\d*|(_\d+)*))$/.test(word)).join("_") || "item";
      const by = `${plain}_by_${snakeCase(parametersIn(group.path).at(-1) ?? "")}`.replace(/_by_$/, "");
      const choices = [plain, words.join("_") || plain, by].map(
        (name) => name.slice(-100).replace(/^[\d_]+/, "") || "item",
      );
      return {
        ...group,
        name:
          group.marks.name ?? claim(choices.find((name) => !taken.has(name)) ?? choices[0] ?? plain, taken),
      };
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
