// Leaves split ES modules as they are, for Node's own loader. That is slower to start than CommonJS, but only
// it can await at the top level, and import any package just as the author's tests do.
import type { Chunk } from "./chunks.js";
import type { Files } from "./files.js";
import { locateModule, modulesFolder } from "./layout.js";

const support = `import { createRequire } from "node:module";
export const require = createRequire(import.meta.url);
${locateModule('import.meta.dirname, ".."')}`;

/** Imports are hoisted, so they can go at the end, where they leave a source map right. */
function complete({ name, text, wrapsCommonJs }: Chunk): string {
  const lines = [text, 'import { require, $locate } from "./support.js";'];
  // Node gives `import()` of a CommonJS module its named exports too; esbuild gives only the default.
  if (wrapsCommonJs) {
    lines.push(
      `import $all from "./${name}.js";`,
      "const $then = (resolve) => resolve({ ...$all, default: $all, then: undefined });",
      "export { $then as then };",
    );
  }
  return lines.join("\n");
}

/** The bundle's files. Its `provider.cjs` exports a promise of what a CommonJS bundle's exports. */
export function toEsModules(chunks: Chunk[]): Files {
  return new Map([
    ["provider.cjs", `module.exports = require("./${modulesFolder}/start.cjs");`],
    // A file of its own, since code that our loaders compile cannot use `import()`.
    [
      `${modulesFolder}/start.cjs`,
      'module.exports = import("./guard.js").then(() => import("./provider.js"));',
    ],
    [`${modulesFolder}/package.json`, '{ "type": "module" }'],
    [`${modulesFolder}/support.js`, support],
    ...chunks.map((chunk) => [`${modulesFolder}/${chunk.name}.js`, complete(chunk)] as const),
  ]);
}
