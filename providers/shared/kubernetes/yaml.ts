import { messageOf } from "terrasmith";
import { type Document, isScalar } from "yaml";
import { parseYamlStream } from "../yaml/stream.js";

export const maxYamlSize: number = 16 * 1024 * 1024;
const maxAliases = 1000;

/** Reads one document. An error never quotes the text, which holds secrets. */
export function parseYaml(text: string, source: string): unknown {
  if (Buffer.byteLength(text) > maxYamlSize) {
    throw new Error(`The ${source} is larger than the limit of 16 MiB.`);
  }
  if (text.includes("\0")) throw new Error(`The ${source} is not UTF-8 text. Save it as UTF-8.`);
  const [document, second] = documentsOf(text, source);
  if (second) {
    throw new Error(`The ${source} has more than one YAML document. Put each in a file of its own.`);
  }
  try {
    return document?.toJS({ maxAliasCount: maxAliases });
  } catch {
    throw new Error(
      `The ${source} has a YAML alias that cannot be resolved, or more than ${maxAliases} aliases.`,
    );
  }
}

function documentsOf(text: string, source: string): Document[] {
  try {
    const { documents } = parseYamlStream(text.replace(/^\uFEFF/, ""));
    return documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
  } catch (error) {
    throw new Error(`The ${source} cannot be read: ${messageOf(error)}.`);
  }
}
