import { basename } from "node:path";
import type { Metafile, OutputFile } from "esbuild";

/** One of the ES modules into which esbuild splits a provider. */
export interface Chunk {
  name: string;
  text: string;
  /** Whether it is needed at start, as opposed to on a dynamic import. */
  eager: boolean;
  /** The file that an `import()` names, relative to the project. None if it only holds what other chunks share. */
  source?: string;
  /** Whether it only wraps a CommonJS module, as its default export. */
  wrapsCommonJs: boolean;
  hasDefault: boolean;
}

/** Lists the chunks, beginning with the entry points in the order given. */
export function readChunks(entries: string[], files: OutputFile[], { inputs, outputs }: Metafile): Chunk[] {
  const eager = new Set(entries.map((entry) => `${entry}.js`));
  for (const file of eager) {
    for (const { path, kind, external } of outputs[file]?.imports ?? []) {
      if (!external && kind === "import-statement") eager.add(path);
    }
  }

  // esbuild's names hash the paths of the sources, which differ between machines; positions do not.
  // The new names are as long as the old, so that source maps stay right.
  const texts = new Map(files.map((file) => [basename(file.path), file.text]));
  const order = [...new Set([...eager, ...texts.keys()])];
  const rename = (text: string): string =>
    text.replace(/chunk-\w{8}\.js/g, (file) =>
      texts.has(file) ? `chunk-${String(order.indexOf(file)).padStart(8, "0")}.js` : file,
    );

  return order.map((file) => ({
    name: basename(rename(file), ".js"),
    text: rename(texts.get(file) ?? ""),
    eager: eager.has(file),
    source: outputs[file]?.entryPoint,
    wrapsCommonJs: inputs[outputs[file]?.entryPoint ?? ""]?.format === "cjs",
    hasDefault: outputs[file]?.exports.includes("default") ?? false,
  }));
}
