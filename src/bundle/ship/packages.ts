// Lays out the packages that ship whole, with all that they depend on, as a node_modules without links.
import { posix } from "node:path";
import { findPackage, type Package, platformPackages } from "../packages.js";
import { readManifest } from "../project.js";

/** The places where Node looks for a package from inside another, nearest first. */
function searchPath(place: string, name: string): string[] {
  const owners = place
    .split("/node_modules/")
    .map((_, index, parts) => parts.slice(0, index + 1).join("/node_modules/"));
  return [...owners.reverse(), ""].map((owner) => posix.join(owner, "node_modules", name));
}

/** Only a circle of versions, for which npm needs links, comes near it. */
const deepestNesting = 32;

const identity = ({ name, folder }: Package): string => `${name}@${readManifest(folder).version}`;

/**
 * Adds every dependency to the packages given, each by its place. `otherPlatforms` gives the compiled parts
 * of a package that npm did not install here.
 */
export async function withDependencies(
  root: string,
  wanted: ReadonlyMap<string, Package>,
  otherPlatforms: (owner: Package) => Promise<Package[]>,
): Promise<Map<string, Package>> {
  const placed = new Map([...wanted].sort(([a], [b]) => (a < b ? -1 : 1)));
  // The loop also reaches what is added to the map on the way.
  for (const [place, owner] of placed) {
    if (place.split("node_modules").length > deepestNesting) {
      throw new Error(
        `Cannot ship ${owner.name}: versions of it depend on one another in a circle. Try \`npm dedupe\`.`,
      );
    }
    const { dependencies, optionalDependencies, peerDependencies, peerDependenciesMeta, cpu } = readManifest(
      owner.folder,
    );
    const parts = cpu ? [] : platformPackages(owner);
    if (parts.length > 0) parts.push(...(await otherPlatforms(owner)));
    // Side by side, since one of them may link to another by a relative path.
    for (const part of parts) placed.set(`${place}/node_modules/${part.name}`, part);

    // Some libraries list their optional peers only in the last of these.
    const declared = {
      ...dependencies,
      ...optionalDependencies,
      ...peerDependencies,
      ...peerDependenciesMeta,
    };
    for (const name of Object.keys(declared).sort()) {
      const needed = findPackage(name, owner.folder);
      if (!needed) continue;
      const nearest = searchPath(place, name).flatMap((candidate) => placed.get(candidate) ?? [])[0];
      if (nearest && identity(nearest) === identity(needed)) continue;
      const isTopFree = !nearest && (findPackage(name, root) ?? needed).folder === needed.folder;
      placed.set(isTopFree ? `node_modules/${name}` : `${place}/node_modules/${name}`, needed);
    }
  }
  return placed;
}
