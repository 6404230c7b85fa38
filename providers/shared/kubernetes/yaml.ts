import { messageOf } from "terrasmith";
import { expandAliases } from "../yaml/aliases.js";
import { parseYamlStream } from "../yaml/stream.js";

export const maxYamlSize: number = 16 * 1024 * 1024;

/** Reads one document. An error never quotes the text, which holds secrets. */
export function parseYaml(text: string, source: string): unknown {
  if (Buffer.byteLength(text) > maxYamlSize) {
    throw new Error(`The ${source} is larger than the limit of 16 MiB.`);
  }
  if (text.includes("\0")) throw new Error(`The ${source} is not UTF-8 text. Save it as UTF-8.`);
  const [value, second] = valuesOf(text, source);
  if (second !== undefined) {
    throw new Error(`The ${source} has more than one YAML document. Put each in a file of its own.`);
  }
  return value;
}

function valuesOf(text: string, source: string): unknown[] {
  try {
    const { documents } = parseYamlStream(text.replace(/^\uFEFF/, ""));
    return expandAliases(documents, 32).filter((value) => value !== null);
  } catch (error) {
    throw new Error(`The ${source} cannot be read: ${messageOf(error)}.`);
  }
}
