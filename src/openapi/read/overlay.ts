// The OpenAPI Overlay format, version 1: actions that each update or remove what a JSONPath selects.
import { exec, type JsonValue } from "jsonpath-rfc9535";
import { messageOf } from "../../async/message.js";
import { getOwn, isRecord, setOwn } from "../../values/record.js";
import { type Json, objectAt, parseDocument, walk } from "./parse.js";
import { Source } from "./source.js";

/** Changes a description in place. An action that selects nothing is an error, since its correction would be lost. */
export async function applyOverlay(description: Json, location: string): Promise<void> {
  const source = new Source(location);
  const name = source.nameOf(source.url);
  const document = objectAt(parseDocument(await source.read(source.url), name));
  walk(document, name, () => {});
  const { overlay, actions } = document;
  if (!/^1(\.|$)/.test(String(overlay)) || !Array.isArray(actions)) {
    throw new Error(`${name} is not an overlay: it needs "overlay: 1.0.0" and a list of "actions".`);
  }
  for (const [index, action] of actions.entries()) {
    try {
      apply(description, objectAt(action));
    } catch (error) {
      throw new Error(`${name} at #/actions/${index}: ${messageOf(error)}`);
    }
  }
}

function apply(description: Json, { target, update, remove }: Json): void {
  if (typeof target !== "string") throw new Error("an action needs a target.");
  if (update === undefined && remove !== true) throw new Error('an action needs "update" or "remove: true".');
  const selected: { value: unknown; path: (string | number)[] }[] = [];
  exec(description as JsonValue, target, (value, path) => void selected.push({ value, path: [...path] }));
  if (selected.length === 0) throw new Error(`the target ${target} selects nothing.`);

  // Backwards, so that removing an element does not move the next one to be removed.
  for (const { value, path } of selected.reverse()) {
    if (remove === true) removeAt(description, path);
    else if (Array.isArray(value)) value.push(...[structuredClone(update)].flat());
    else if (isRecord(value) && isRecord(update)) merge(value, structuredClone(update));
    else throw new Error(`the target ${target} and its update must be objects, or the target a list.`);
  }
}

function removeAt(description: Json, path: readonly (string | number)[]): void {
  // The library escapes names as in a normalized path.
  const steps = path.map((step) => String(step).replace(/\\(['\\])/g, "$1"));
  const last = steps.pop() ?? "";
  const parent = steps.reduce<unknown>((value, step) => getOwn((value ?? {}) as Json, step), description);
  if (Array.isArray(parent)) parent.splice(Number(last), 1);
  else delete objectAt(parent)[last];
}

function merge(target: Json, update: Json): void {
  for (const [name, value] of Object.entries(update)) {
    const old = getOwn(target, name);
    if (isRecord(old) && isRecord(value)) merge(old, value);
    else setOwn(target, name, Array.isArray(old) && Array.isArray(value) ? [...old, ...value] : value);
  }
}
