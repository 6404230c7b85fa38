// One form for the operations of all three versions.
import { isRecord } from "../../values/record.js";
import { type Json, listAt, objectAt, textAt } from "./parse.js";
import { type Schema, schemaOf } from "./schema.js";

/** A parameter in the path, the query or a header. */
export interface Parameter {
  readonly name: string;
  readonly place: string;
  readonly required: boolean;
  readonly description: string | undefined;
  readonly schema: Schema;
}

/** One method at one path. */
export interface Operation {
  /** As in "GET /pools/{id}". */
  readonly label: string;
  readonly method: string;
  readonly path: string;
  readonly id: string | undefined;
  readonly summary: string | undefined;
  readonly deprecated: boolean;
  readonly parameters: readonly Parameter[];
  /** The media type of its body, if it has one. */
  readonly mediaType: string | undefined;
  readonly body: Schema | undefined;
  /** Of the first success that has JSON. */
  readonly reply: Schema | undefined;
  /** Whether it may answer 202, and the JSON that it then gives. */
  readonly accepted: { readonly reply: Schema | undefined } | undefined;
  /** Whether it declares a 404 without a body. */
  readonly hasEmptyNotFound: boolean;
}

const methods = ["get", "post", "put", "patch", "delete", "head", "options", "trace"];

/** Whether a media type is one of plain JSON. A JSON Patch is a list of edits, and not the object. */
export const isJson = (type: string): boolean =>
  /[/+]json\b|^\*\/\*|^application\/\*/.test(type) && !/json-patch/.test(type);

/** Every operation, in the order of paths, so that the order of a file's keys changes nothing. */
export function operationsOf(description: Json): Operation[] {
  const paths = objectAt(description.paths);
  return Object.keys(paths)
    .filter((path) => !path.startsWith("x-"))
    .sort()
    .flatMap((path) => {
      const item = objectAt(paths[path]);
      return methods
        .filter((method) => isRecord(item[method]))
        .map((method) => operationOf(description, path, item, method));
    });
}

function operationOf(description: Json, path: string, item: Json, method: string): Operation {
  const raw = objectAt(item[method]);
  const declared = [...listAt(item.parameters), ...listAt(raw.parameters)].map(objectAt);
  const parameters = [...new Map(declared.map((one) => [`${one.in} ${one.name}`, one])).values()];
  const responses = objectAt(raw.responses);
  const successes = Object.keys(responses).filter((status) => status.startsWith("2"));
  const replies = (successes.length > 0 ? successes : ["default"]).map((status) =>
    replyOf(responses[status]),
  );
  return {
    label: `${method.toUpperCase()} ${path}`,
    method: method.toUpperCase(),
    path,
    id: textAt(raw.operationId),
    summary: textAt(raw.summary) ?? textAt(raw.description),
    deprecated: raw.deprecated === true,
    parameters: parameters.map((one) => ({
      name: String(one.name),
      place: String(one.in),
      required: one.required === true,
      description: textAt(one.description),
      schema: schemaOf(one.schema ?? one),
    })),
    ...bodyOf(raw, parameters, listAt(raw.consumes ?? description.consumes).map(String)),
    reply: replies.find(Boolean),
    accepted: responses[202] === undefined ? undefined : { reply: replyOf(responses[202]) },
    hasEmptyNotFound:
      responses[404] !== undefined && !objectAt(responses[404]).schema && !objectAt(responses[404]).content,
  };
}

const preferred = (types: readonly string[]): string | undefined =>
  types.find((type) => type.startsWith("application/json") && isJson(type)) ??
  types.find((type) => /merge-patch/.test(type) && !/strategic/.test(type)) ??
  types.find(isJson) ??
  types.find((type) => type.includes("urlencoded")) ??
  types[0];

function bodyOf(raw: Json, parameters: Json[], consumes: string[]): Pick<Operation, "mediaType" | "body"> {
  const inBody = parameters.find((one) => one.in === "body");
  if (inBody) return { mediaType: preferred(consumes) ?? "application/json", body: schemaOf(inBody.schema) };
  if (parameters.some((one) => one.in === "formData")) return { mediaType: "a form", body: undefined };
  const content = objectAt(objectAt(raw.requestBody).content);
  const mediaType = preferred(Object.keys(content));
  return {
    mediaType,
    body: mediaType === undefined ? undefined : schemaOf(objectAt(content[mediaType]).schema),
  };
}

function replyOf(response: unknown): Schema | undefined {
  const content = objectAt(objectAt(response).content);
  const type = Object.keys(content).find(isJson);
  const schema = type === undefined ? objectAt(response).schema : objectAt(content[type]).schema;
  return schema === undefined ? undefined : schemaOf(schema);
}
