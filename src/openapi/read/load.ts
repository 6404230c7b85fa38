// Reads a description and the files that it refers to, and puts each reference's target in its place.
import { $RefParser, type FileInfo } from "@apidevtools/json-schema-ref-parser";
import { messageOf } from "../../async/message.js";
import { getOwn, isRecord } from "../../values/record.js";
import { applyOverlay } from "./overlay.js";
import { type Json, objectAt, parseDocument, pointerOf, walk } from "./parse.js";
import { Source } from "./source.js";

interface Reference {
  readonly target: URL;
  /** The start of a sentence about it. */
  readonly subject: string;
}

/** Gives a description with its overlay applied and no references left. It may hold cycles. */
export async function loadDescription(location: string, overlay?: string): Promise<Json> {
  const source = new Source(location);
  const name = source.nameOf(source.url);
  const root = parseDocument(await source.read(source.url), name);
  walk(root, name, () => {});
  assertSupported(root, name);
  if (overlay !== undefined) await applyOverlay(root, overlay);

  const documents = await readReferenced(source, root);
  const given = (file: FileInfo): object => objectAt(documents.get(fileOf(new URL(file.url, source.url))));
  try {
    const whole = await new $RefParser().dereference(source.url.href, root, {
      // Every file has been read and checked, so the library is given no way to read another.
      resolve: { file: false, http: false, given: { order: 1, canRead: true, read: () => "given" } },
      parse: {
        json: false,
        yaml: false,
        text: false,
        binary: false,
        given: { order: 1, canParse: true, parse: given },
      },
    });
    return objectAt(whole);
  } catch (cause) {
    throw new Error(`The references of ${name} cannot be followed`, { cause });
  }
}

function assertSupported(root: unknown, name: string): asserts root is Json {
  const { swagger, openapi, paths } = objectAt(root);
  const version = openapi ?? swagger;
  if (version === undefined) {
    throw new Error(
      `${name} is not an OpenAPI description: it has neither "openapi" nor "swagger" at its top.`,
    );
  }
  if (!/^(2(\.0)?$|3$|3\.[01](\.|$))/.test(String(version))) {
    throw new Error(
      `${name} has the version ${JSON.stringify(version)}. Swagger 2.0 and OpenAPI 3.0 and 3.1 are read.`,
    );
  }
  if (!isRecord(paths)) throw new Error(`${name} at #/paths must be an object of the API's paths.`);
}

const fileOf = (url: URL): string => url.href.replace(/#.*/s, "");

/** Reads every file, and refuses a reference that leads nowhere, or out of bounds, by its place. */
async function readReferenced(source: Source, root: Json): Promise<Map<string, unknown>> {
  const documents = new Map<string, unknown>([[fileOf(source.url), root]]);
  // A map is iterated to its end, even as it grows.
  for (const [file, document] of documents) {
    for (const { target, subject } of referencesIn(document, new URL(file), source)) {
      if (!documents.has(fileOf(target))) {
        const url = new URL(fileOf(target));
        const bytes = await source.read(url).catch((error: unknown) => {
          throw new Error(`${subject} cannot be read: ${messageOf(error)}`);
        });
        documents.set(url.href, parseDocument(bytes, source.nameOf(url)));
      }
      if (!holds(documents.get(fileOf(target)), target.hash)) throw new Error(`${subject} does not exist.`);
    }
  }
  return documents;
}

/** Under these keys are names, and not keywords. */
const namesThings =
  /^(properties|definitions|schemas|\$defs|parameters|responses|headers|requestBodies|securitySchemes)$/;

function referencesIn(document: unknown, url: URL, source: Source): Reference[] {
  const name = source.nameOf(url);
  const found = new Map<string, Reference>();
  const anchors = new Map<string, string>();
  walk(
    document,
    name,
    ({ $anchor }, path) => typeof $anchor === "string" && anchors.set(`#${$anchor}`, pointerOf(path)),
  );
  walk(document, name, (object, path) => {
    if (typeof object.$id === "string") delete object.$id;
    if (typeof object.$ref !== "string") return;
    // In an example or another tool's extension, "$ref" is only data.
    const isData = path.some(
      (step, at) => /^(examples?$|x-)/.test(step) && at > 0 && !namesThings.test(path[at - 1] ?? ""),
    );
    if (isData) return void delete object.$ref;
    const text = anchors.get(object.$ref) ?? object.$ref;
    object.$ref = text;
    if (found.has(text)) return;
    const subject = `${name} at ${pointerOf(path)} refers to ${JSON.stringify(text)}, which`;
    const target = URL.parse(text, url.href);
    const refusal = target ? source.refusalOf(target) : "is not a URL";
    if (!target || refusal) throw new Error(`${subject} ${refusal}.`);
    found.set(text, { target, subject });
  });
  return [...found.values()];
}

function holds(document: unknown, hash: string): boolean {
  let value = document;
  const pointer = hash.replace(/(%[0-9a-f]{2})+/gi, (escaped) =>
    Buffer.from(escaped.replaceAll("%", ""), "hex").toString(),
  );
  for (const step of pointer.split("/").slice(1)) {
    const next =
      typeof value === "object" && value
        ? getOwn(value as Json, step.replaceAll("~1", "/").replaceAll("~0", "~"))
        : undefined;
    // The rest of the way may be behind another reference.
    if (next === undefined) return isRecord(value) && typeof value.$ref === "string";
    value = next;
  }
  return true;
}
