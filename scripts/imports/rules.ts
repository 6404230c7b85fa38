// Which file may import which. docs/architecture.md gives the same list, with the reasons.
import { posix } from "node:path";

/** One import or re-export. `target` is a path from the project's root, or a package's name. */
export interface Import {
  readonly target: string;
  /** What it takes, or `["*"]` for a whole module. */
  readonly names: readonly string[];
}

/** From the top down. */
const sdkLayers = [
  "src/cli/main.ts",
  "src/cli/commands/",
  "src/cli/support/",
  "src/openapi/",
  "src/testing/",
  "src/distribute/",
  "src/bundle/",
  "src/http/",
  "src/index.ts",
  "src/plugin/",
  "src/lifecycle/calls/",
  "src/lifecycle/planning/",
  "src/lifecycle/reconcile/",
  "src/lifecycle/runtime/",
  "src/define/",
  "src/async/",
  "src/schema/",
  "src/values/",
];

const typeFolders = ["resources", "data-sources", "ephemeral", "functions", "actions", "list-resources"];
const providerLayers = [["index.ts", "origins.ts"], typeFolders, ["provider.ts"], ["common"], ["api"]];

/** The exports of "terrasmith" that know nothing of Terraform. */
const neutral = ["deadline", "Logger", "messageOf", "retry", "sleep", "untilAborted", "WaitFor"];

const sdkRank = (path: string): number => sdkLayers.findIndex((layer) => path.startsWith(layer));
const providerRank = (part = ""): number => providerLayers.findIndex((layer) => layer.includes(part));

/** A path's provider, its part of that, and the name in the part. `shared/ocm` is laid out as a provider is. */
function partsOf(path: string): (string | undefined)[] {
  const parts = path.split("/").slice(1);
  return path.startsWith("providers/shared/ocm/") ? ["shared/ocm", ...parts.slice(2)] : parts;
}

/** Why a file may not have an import, or undefined if it may. */
export function importProblem(file: string, given: Import): string | undefined {
  return file.startsWith("src/") ? sdkProblem(file, given) : providerProblem(file, given);
}

function sdkProblem(file: string, { target }: Import): string | undefined {
  if (/^terrasmith\b/.test(target)) return "the SDK does not import itself by name";
  if (!target.endsWith(".ts")) return undefined;
  return sdkRank(target) < sdkRank(file) ? "an import points only down the layers" : undefined;
}

function providerProblem(file: string, { target, names }: Import): string | undefined {
  const [provider = "", part = "", name] = partsOf(file);
  const isBelowTerraform = part === "api" || provider === "shared";
  if (target === "terrasmith") {
    const others = isBelowTerraform ? names.filter((taken) => !neutral.includes(taken)) : [];
    return others.length > 0
      ? `a client knows nothing of Terraform, and so of ${others.join(", ")}`
      : undefined;
  }
  if (target === "terrasmith/testing") return "only tests import it";
  if (!target.endsWith(".ts")) return undefined;

  if (!target.startsWith("providers/")) return 'a provider imports "terrasmith" by name, as any author would';
  const [toProvider, toPart = "", toName] = partsOf(target);
  const isOwn =
    toProvider === provider || (toProvider === "shared/ocm" && ["ocm", "rhcs"].includes(provider));
  if (!isOwn && toProvider !== "shared") return "no provider imports another";
  if (toPart === "simulator")
    return part === "simulator" ? undefined : "a simulator is never in a provider's bundle";
  if (toProvider === "shared") return undefined;
  if (part === "simulator") {
    return toPart === "api" && toName === "generated"
      ? undefined
      : "a simulator shares no logic with the client";
  }
  if (providerRank(toPart) < providerRank(part)) return "an import points only down the layers";
  const isOtherType =
    typeFolders.includes(part) && typeFolders.includes(toPart) && (toPart !== part || toName !== name);
  return isOtherType ? "what two types share belongs in common/" : undefined;
}

/** Why a file may not be where it is, or undefined if it may. */
export function placeProblem(file: string, files: ReadonlySet<string>): string | undefined {
  if (file.startsWith("src/")) return sdkRank(file) < 0 ? "is in no layer" : undefined;
  const [provider, part = ""] = partsOf(file);
  if (provider === "shared" || part === "simulator") return undefined;
  if (providerRank(part) < 0) return "is in no layer";
  const isBoth = typeFolders.includes(part) && files.has(`${posix.dirname(file)}.ts`);
  return isBoth ? "is in a type that is both a file and a folder" : undefined;
}
