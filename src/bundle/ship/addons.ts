// Which platforms the compiled code in a package serves. Each file's own header says so; its name may not.
import type { Files } from "../files.js";
import { executableTargets } from "../targets.js";

const isCompiled = (path: string): boolean => /\.(node|dll|dylib|so(\.\d+)*)$/.test(path);

/** What node-gyp leaves beside an addon. It is large, and describes the machine that compiled it. */
export const isCompilerLeftover = (path: string): boolean =>
  /^build\/(.*\/)?((obj|obj\.target|\.deps)\/.*|Makefile|config\.gypi|[^/]*\.(a|mk|Makefile))$/.test(path);

/** Leaves out the addons and shared libraries of other platforms. */
export function onlyFor(target: string, files: Files): Files {
  return new Map(
    [...files].filter(([path, contents]) => {
      const targets = isCompiled(path) ? executableTargets(contents) : [];
      return targets.length === 0 || targets.includes(target);
    }),
  );
}

/** Throws unless the compiled files of one library serve every target, and gives a warning if there are none or they serve only one Node. */
export function checkAddons(owner: string, compiled: Files, targets: readonly string[]): string[] {
  const served = [...new Set([...compiled.values()].flatMap(executableTargets))].sort();
  if (compiled.size === 0) {
    return [
      `${owner} has the source of an addon, which has not been compiled. If it needs it, run \`npm rebuild ${owner}\`.`,
    ];
  }
  const lacking = targets.filter((target) => !served.includes(target));
  if (served.length > 0 && lacking.length > 0) {
    throw new Error(
      `${owner} has native code for ${served.join(", ")}, and none for ${lacking.join(", ")}. Name the platforms that it has with --platform, or use a library that is published for them all. If it can do without its addons, add their folder after "!" to "terrasmith.assets" in package.json.`,
    );
  }
  const isTiedToNode = [...compiled].some(([path, contents]) => {
    const bytes = Buffer.from(contents);
    return (
      path.endsWith(".node") &&
      !bytes.includes("napi_") &&
      /node_(module_register|register_module_v)/.test(bytes.toString("latin1"))
    );
  });
  if (!isTiedToNode) return [];
  return [
    `${owner} has an addon that does not use Node-API, and so loads only in the major version of Node that it was compiled for. Release it only as a standalone executable of that version.`,
  ];
}
