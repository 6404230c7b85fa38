// Decides which packages stay out of the bundle: those that the project names, those with compiled code,
// and those that a library would like and that are not installed.
import { join, resolve } from "node:path";
import type { Message, Metafile, OnResolveArgs, OnResolveResult, Plugin } from "esbuild";
import { shippedName } from "./layout.js";
import { filesAt, findPackage, libraryOf, type Package, packageName, platformPackages } from "./packages.js";
import { readManifest } from "./project.js";
import { isUnneeded, type Settings } from "./settings.js";

/** These do without their own addon, which exists only where npm could compile it. */
const addonIsOptional = ["ssh2"];

/** The packages that one build leaves out. */
export class Externals {
  /** The specifiers that will find nothing at run time. */
  readonly absent = new Set<string>();
  /** Those that ship as they are, by the specifier that the bundle has for them. */
  readonly #shipped = new Map<string, Package>();
  /** What libraries ask for and is nowhere. */
  readonly #missing: { file: string; specifier: string; library: string; name: string }[] = [];
  readonly #isNative = new Map<string, boolean>();

  constructor(private readonly settings: Settings) {}

  readonly plugin: Plugin = {
    name: "externals",
    setup: (build) => build.onResolve({ filter: /^[^.]|\.node$/ }, (args) => this.#resolve(args)),
  };

  /** Takes the errors of a build as leave to go without those modules, and says whether all were of that kind. */
  tolerate(errors: readonly Message[]): boolean {
    const { root } = this.settings;
    const found = errors.flatMap(({ text, location }) => {
      const specifier = /^Could not resolve "(.*)"$/.exec(text)?.[1] ?? "";
      const file = resolve(root, location?.file ?? "");
      const library = libraryOf(root, file);
      const name = specifier.endsWith(".node") ? specifier : packageName(specifier);
      // One that the library depends on is missing because `npm install` has not been run.
      const isOptional = library && name && !readManifest(library.folder).dependencies?.[name];
      return isOptional ? [{ file, specifier, library: library.name, name }] : [];
    });
    this.#missing.push(...found);
    return found.length === errors.length;
  }

  /** The specifiers of shipped packages that are still in the bundle once unused code is dropped, and how each is loaded. */
  imported({ outputs }: Metafile): Map<string, "import" | "require"> {
    const imports = Object.values(outputs).flatMap(({ imports }) => imports);
    const ours = imports.filter(({ path, external }) => external && this.#shipped.has(path));
    return new Map(ours.map(({ path, kind }) => [path, kind === "require-call" ? "require" : "import"]));
  }

  /** By place, the packages of those specifiers and all that the project names, which code may load by a computed name. */
  packages(specifiers: ReadonlyMap<string, unknown>): Map<string, Package> {
    const { root, external } = this.settings;
    const found = [
      ...external.flatMap((name) => findPackage(name, root) ?? []),
      ...[...specifiers.keys()].flatMap((specifier) => this.#shipped.get(specifier) ?? []),
    ];
    return new Map(found.map((one) => [`node_modules/${shippedName(root, one)}`, one]));
  }

  /** One for each library whose bundled files ask for what is missing. */
  warnings(bundled: ReadonlySet<string>): string[] {
    const byLibrary = new Map<string, Set<string>>();
    for (const { file, library, name } of this.#missing) {
      if (!bundled.has(file) || isUnneeded(this.settings, file)) continue;
      byLibrary.set(library, (byLibrary.get(library) ?? new Set<string>()).add(JSON.stringify(name)));
    }
    return [...byLibrary].map(
      ([library, names]) =>
        `${library} can require what is not installed: ${[...names].sort().join(", ")}. Install what the provider needs, and add the rest to "terrasmith.external" in package.json.`,
    );
  }

  #resolve({ path, importer, resolveDir, kind }: OnResolveArgs): OnResolveResult | undefined {
    const { root, external } = this.settings;
    const leaveOut = (): OnResolveResult => {
      this.absent.add(path);
      return { path, external: true };
    };
    const isMissing = this.#missing.some(({ file, specifier }) => file === importer && specifier === path);
    if (isMissing && kind !== "import-statement") return leaveOut();
    if (path.endsWith(".node") && addonIsOptional.includes(libraryOf(root, importer)?.name ?? ""))
      return leaveOut();

    const name = packageName(path);
    if (!name || !resolveDir) return undefined;
    const found = findPackage(name, resolveDir);
    const isNamed = external.includes(name);
    if (!found) return isNamed ? leaveOut() : undefined;
    if (!isNamed && this.#isOptionalAddon(found, importer)) return leaveOut();
    if (!isNamed && !this.#hasCompiledCode(found)) return undefined;
    const specifier = shippedName(root, found) + path.slice(name.length);
    this.#shipped.set(specifier, found);
    return { path: specifier, external: true };
  }

  /** A library must work where such a dependency failed to compile, so the package can stay portable. */
  #isOptionalAddon(found: Package, importer: string): boolean {
    const library = libraryOf(this.settings.root, importer);
    const isOptional = library && readManifest(library.folder).optionalDependencies?.[found.name];
    return Boolean(isOptional) && this.#hasCompiledCode(found);
  }

  #hasCompiledCode(found: Package): boolean {
    const { name, folder } = found;
    const isNative =
      this.#isNative.get(folder) ??
      (!addonIsOptional.includes(name) &&
        (platformPackages(found).length > 0 ||
          filesAt(folder).some((file) => file.endsWith(".node") || file === join(folder, "binding.gyp"))));
    this.#isNative.set(folder, isNative);
    return isNative;
  }
}
