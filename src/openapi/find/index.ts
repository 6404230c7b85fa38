// Finds the types of a provider in a description, and accounts for every operation that none of them uses.
import { messageOf } from "../../async/message.js";
import type { DataSource, Model, Note, Remark, Resource, Route } from "../model.js";
import { MarkError, roles, rootMarks } from "../read/marks.js";
import { type Operation, operationsOf } from "../read/operations.js";
import type { Json } from "../read/parse.js";
import { isPortable } from "./constraints.js";
import { manyOf, oneOf } from "./data-sources.js";
import { groupsOf, parametersIn } from "./groups.js";
import { claim, plural, snakeCase } from "./names.js";
import { type JobFinder, resourceOf } from "./resource.js";
import { serviceOf } from "./service.js";

/** A type that cannot be mapped is skipped. Only a mistake in the overlay is an error. */
export function modelOf(description: Json): Model {
  const marks = rootMarks(description);
  const operations = operationsOf(description);
  const groups = groupsOf(description, operations);
  const stranger = marks.only?.find((name) => !groups.some((group) => group.name === name));
  if (stranger !== undefined)
    throw new MarkError(`x-terrasmith.only has "${stranger}", which is not the name of a type.`);

  const resources: Resource[] = [];
  const dataSources: DataSource[] = [];
  const notes: Remark[] = [];
  const reasons = new Map<Operation | undefined, string>();
  /** Gives a type, or else records for its operations why there is none. */
  function attempt<T>(
    title: string,
    uses: (Operation | undefined)[],
    make: (note: Note) => T,
  ): T | undefined {
    const own: Remark[] = [];
    try {
      const made = make((subject, reason) =>
        own.push({ subject: `${title}${/^[A-Z]/.test(subject) ? ": " : subject && "."}${subject}`, reason }),
      );
      notes.push(...own);
      return made;
    } catch (error) {
      if (error instanceof MarkError) throw error;
      for (const operation of uses)
        if (!reasons.has(operation)) reasons.set(operation, `no ${title}: ${messageOf(error)}`);
      return undefined;
    }
  }

  const taken = new Set(groups.flatMap(({ name, read }) => (read ? name : [])));
  const jobOf = jobFinder(operations);
  for (const group of groups) {
    const { name, read, list } = group;
    const listName = list && claim(plural(name), taken);
    if (group.marks.skip || marks.only?.includes(name) === false) {
      for (const role of roles) reasons.set(group[role], "left out by the overlay");
      continue;
    }
    const changes = [group.create, group.update, group.delete];
    const resource = changes.some(Boolean)
      ? attempt(`resource ${name}`, changes, (note) => withPatternNotes(resourceOf(group, jobOf, note), note))
      : undefined;
    if (resource) {
      resources.push(resource);
      if (!resource.update)
        reasons.set(group.update, `it changes no attribute of ${name} that a handler can send`);
    }
    const one = read && attempt(`data source ${name}`, [read], (note) => oneOf(group, read, resource, note));
    const many =
      list &&
      attempt(`data source ${listName}`, [list], (note) => manyOf(group, list, listName ?? name, note));
    dataSources.push(...[one, many].filter((source) => source !== undefined));
  }

  const routes: (Route | { route: Route } | object | undefined)[] = [
    ...resources.flatMap((one) => [one.create, one.read, one.update, one.delete]),
    ...dataSources.map(({ read }) => ("route" in read ? read.route : read)),
  ];
  const used = new Set(routes.map((route) => route && "operation" in route && route.operation));
  const skipped = operations
    .filter((operation) => !used.has(operation))
    .map((operation) => ({
      subject: operation.label,
      reason: reasons.get(operation) ?? "it is not a create, read, update, delete or list of a collection",
    }));
  return {
    service: serviceOf(description, marks, operations, resources),
    resources,
    dataSources,
    skipped,
    notes,
  };
}

function withPatternNotes(resource: Resource, note: Note): Resource {
  const visit = (attributes: Resource["attributes"] = [], prefix = ""): void => {
    for (const { name, facts, refused, attributes: inner, element } of attributes) {
      if (facts?.pattern !== undefined && !isPortable(facts.pattern))
        note(prefix + name, "has a pattern that JavaScript cannot read, so only the service checks it");
      if (refused)
        note(
          prefix + name,
          "may be changed by an operation that no handler calls, so a change is refused; mark it replace, or replace the update",
        );
      visit(inner ?? element?.attributes, `${prefix}${name}.`);
    }
  };
  visit(resource.attributes);
  return resource;
}

/** A job is watched where a GET gives the same schema as the 202 did. */
function jobFinder(operations: readonly Operation[]): JobFinder {
  const reads = operations.filter(
    ({ method, path, reply }) =>
      method === "GET" && parametersIn(path).length === 1 && reply?.properties.size,
  );
  return ({ accepted, path: own }) => {
    const members = [...(accepted?.reply?.properties.keys() ?? [])];
    const { path } =
      reads.find(
        ({ reply, path }) =>
          reply?.properties === accepted?.reply?.properties && !path.startsWith(own.replace(/\{.*/, "")),
      ) ??
      reads.find(
        ({ path }) =>
          /^(operation|job|task)_id$/.test(snakeCase(parametersIn(path).join())) &&
          members.some((name) => snakeCase(name) === snakeCase(parametersIn(path).join())),
      ) ??
      {};
    const member = [snakeCase(parametersIn(path ?? "").join()), "id", "name"].flatMap((word) =>
      members.filter((name) => snakeCase(name) === word),
    )[0];
    return member === undefined ? undefined : path?.replace(/\{.*\}/, () => `{${member}}`);
  };
}
