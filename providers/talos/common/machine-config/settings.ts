// A machine configuration as a flat list of settings, for telling what differs without showing a value.
import { createHash } from "node:crypto";
import { documentId, MAIN_DOCUMENT } from "./document.js";
import { PARTS, withImages } from "./kubernetes-images.js";
import { normalizeIfKnown } from "./patch.js";
import { printYaml } from "./print-yaml.js";
import { at, entries, isMapping, type Mapping, spelling, type Tree } from "./tree.js";

/** The settings below `machine` that Talos up to 1.13 changes while it runs. So it does all of `cluster`, and all other documents. */
const LIVE =
  `ca acceptedCAs time certSANs install network sysfs sysctls logging controlPlane kubelet kernel registries
  pods seccompProfiles nodeAnnotations nodeLabels nodeTaints features.kubernetesTalosAPIAccess features.kubePrism
  features.hostDNS features.imageCache features.nodeAddressSortAlgorithm`.split(/\s+/);

function leaves(tree: Tree, path: string): [string, string][] {
  if (!isMapping(tree)) return tree === null ? [] : [[path, printYaml([tree])]];
  return entries(tree).flatMap(([key, value]) => leaves(value, path === "" ? key : `${path}.${key}`));
}

/** Each value by its path. A list counts as one value. */
function settingsOf(config: readonly Mapping[]): Map<string, string> {
  return new Map(
    normalizeIfKnown(config).flatMap((document) => {
      const id = documentId(document);
      return leaves(document, id === MAIN_DOCUMENT ? "" : id.replace(" ", "/"));
    }),
  );
}

/** The paths of the settings that differ. A document that only one side has is named alone. */
export function changedSettings(from: readonly Mapping[], to: readonly Mapping[]): string[] {
  const [before, after] = [settingsOf(from), settingsOf(to)];
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  const documents = changed.filter(
    (path) => /^[A-Z].*\.apiVersion$/.test(path) && changed.includes(path.replace(/apiVersion$/, "kind")),
  );
  const whole = documents.map((path) => path.slice(0, -".apiVersion".length));
  return [...new Set(changed.map((path) => whole.find((id) => path.startsWith(`${id}.`)) ?? path))].sort();
}

/** Whether Talos up to 1.13 reboots to change the setting at a path. */
export function needsReboot(path: string): boolean {
  return path.startsWith("machine.") && !LIVE.some((live) => `${path}.`.startsWith(`machine.${live}.`));
}

/** The same for configurations that differ only in spelling, or in the images that an upgrade of Kubernetes sets. */
export function fingerprint(config: readonly Mapping[]): string {
  const bare = withImages(config, Object.fromEntries(PARTS.map((part) => [part, undefined])));
  return createHash("sha256")
    .update(JSON.stringify([...settingsOf(bare)].sort()))
    .digest("hex");
}

export function isControlPlane(config: readonly Mapping[]): boolean {
  return config.some((document) =>
    /^(controlplane|init)$/.test(spelling(at(document, "machine", "type")) ?? ""),
  );
}
