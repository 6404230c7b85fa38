import { isScalar, LineCounter, parseAllDocuments } from "yaml";

export const maxYamlSize: number = 16 * 1024 * 1024;
const maxAliases = 1000;

/** Reads one document. The parser's messages quote the text, which holds secrets, so only its codes are shown. */
export function parseYaml(text: string, source: string): unknown {
  if (Buffer.byteLength(text) > maxYamlSize) {
    throw new Error(`The ${source} is larger than the limit of 16 MiB.`);
  }
  if (text.includes("\0")) throw new Error(`The ${source} is not UTF-8 text. Save it as UTF-8.`);
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text.replace(/^\uFEFF/, ""), {
    lineCounter,
    merge: true,
    logLevel: "silent",
  });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const problem = error.code.toLowerCase().replaceAll("_", " ");
    throw new Error(
      `The ${source} is not valid YAML: ${problem} on line ${lineCounter.linePos(error.pos[0]).line}.`,
    );
  }
  const [document, second] = documents.filter(
    ({ contents }) => !isScalar(contents) || contents.value !== null,
  );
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
