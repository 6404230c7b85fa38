// Binds the parameters of a type's operations to its attributes.

import { getOwn } from "../../values/record.js";
import { type Attribute, type Note, type Route, Unmappable } from "../model.js";
import { isJson, type Operation, type Parameter } from "../read/operations.js";
import { listAt } from "../read/parse.js";
import { isScalar } from "../read/schema.js";
import { type Group, outline, parametersIn } from "./groups.js";
import { attributeName, claim, singular, snakeCase } from "./names.js";

/** The one value that a required parameter can have, or its default. */
function constantOf({ schema: { facts } }: Parameter): string | undefined {
  const [only, ...more] = listAt(facts.enum);
  const value = (more.length === 0 ? only : undefined) ?? facts.default;
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

/** Makes the routes of one type, and an attribute for each parameter that they need. */
export class Routes {
  readonly #attributes = new Map<string, Attribute>();

  /** `key` is the attribute for the item's last parameter, if the object has one. No other gets a name in `own`. */
  constructor(
    private readonly group: Group,
    private readonly note: Note,
    private readonly key?: string,
    private readonly own: readonly string[] = [],
  ) {}

  /** Those of the routes so far. */
  get attributes(): Attribute[] {
    return [...this.#attributes.values()];
  }

  to(operation: Operation, except?: string): Route {
    const { label, mediaType, parameters } = operation;
    const parts = operation.path
      .replace(/#.*/s, "")
      .split(/\{([^}]*)\}/)
      .map((part, at) => (at % 2 === 0 ? part : { attribute: this.#inPath(operation, part) }));
    const headers = new Map<string, string>();
    if (mediaType && isJson(mediaType) && !/^application\/json|\*/.test(mediaType))
      headers.set("content-type", mediaType);
    for (const parameter of parameters.filter(({ required, name }) => required && name !== except)) {
      const { name, place } = parameter;
      const constant = constantOf(parameter);
      if (place === "query") {
        const start = `${parts.some((part) => typeof part === "string" && part.includes("?")) ? "&" : "?"}${encodeURIComponent(name)}=`;
        if (constant !== undefined) parts.push(start + encodeURIComponent(constant));
        else if (isScalar(parameter.schema))
          parts.push(start, { attribute: this.#attribute(name, parameter) });
        else throw new Unmappable(`${label} requires the parameter ${name}, which is not a single value`);
      } else if (
        (place === "header" || place === "cookie") &&
        !/^(authorization|accept|content-type)$/i.test(name)
      ) {
        if (place === "header" && constant !== undefined) headers.set(name, constant);
        else this.note(label, `requires the ${place} ${name}; give it in the provider's headers`);
      }
    }
    return { operation, parts, headers: Object.fromEntries(headers) };
  }

  /** Paths that start alike share their parameters, whatever each calls them. */
  #inPath(operation: Operation, given: string): string {
    const { path } = this.group;
    const start = outline(operation.path.slice(0, operation.path.indexOf(`{${given}}`) + given.length + 2));
    const names = parametersIn(path);
    const name = outline(path).startsWith(start) ? (names[parametersIn(start).length - 1] ?? given) : given;
    if (this.key !== undefined && name === names.at(-1)) return this.key;
    const parameter = operation.parameters.find((one) => one.place === "path" && one.name === given);
    return this.#attribute(name, parameter, singular(snakeCase(start.split("/").at(-2) ?? "")));
  }

  #attribute(given: string, parameter: Parameter | undefined, owner = ""): string {
    const marked = getOwn(this.group.marks.parameters ?? {}, given);
    const id = marked ?? attributeName(given, true);
    const known = this.#attributes.get(id);
    if (known) return known.name;
    const taken = new Set([this.key ?? "", ...this.own, ...this.attributes.map(({ name }) => name)]);
    const name = claim(
      marked ?? (taken.has(id) ? attributeName(`${owner || "parent"}_${id}`, true) : id),
      taken,
    );
    const kind = parameter?.schema.kind === "integer" ? "bigint" : "string";
    this.#attributes.set(id, {
      name,
      wire: undefined,
      kind,
      mode: "required",
      description: parameter?.description,
    });
    return name;
  }
}

/** The attributes in a route's path and query. */
export const attributesIn = ({ parts }: Route): string[] => [
  ...new Set(parts.flatMap((part) => (typeof part === "string" ? [] : part.attribute))),
];
