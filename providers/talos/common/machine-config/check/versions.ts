import { documentId, MAIN_DOCUMENT } from "../document.js";
import { defaultInstaller } from "../generate/defaults.js";
import { at, type Mapping, spelling } from "../tree.js";

/** The oldest and newest minor version of Kubernetes, by the minor version of Talos. */
export const KUBERNETES_RANGES: Readonly<Record<number, readonly [number, number]>> = {
  2: [23, 25],
  3: [24, 26],
  4: [25, 27],
  5: [26, 28],
  6: [24, 29],
  7: [25, 30],
  8: [26, 31],
  9: [27, 32],
  10: [28, 33],
  11: [29, 34],
  12: [30, 35],
  13: [31, 36],
  14: [32, 37],
};

/** The text at a path of the main document, or else at one of the document that took its place. */
function setting(config: readonly Mapping[], old: string, kind: string, path: string): string | undefined {
  const find = (id: string, steps: string): string | undefined =>
    spelling(
      at(
        config.find((document) => documentId(document) === id),
        ...steps.split("."),
      ),
    );
  return find(MAIN_DOCUMENT, old) ?? find(kind, path);
}

/** The minor version in an image's tag, such as the 12 of `installer:v1.12.6`. */
function minorOf(image: string | undefined): number | undefined {
  const minor = /:v1\.(\d+)\.\d+[^/]*$/.exec(image ?? "")?.[1];
  return minor === undefined ? undefined : Number(minor);
}

export const installerOf = (config: readonly Mapping[]): string | undefined =>
  setting(config, "machine.install.image", "UnattendedInstallConfig", "installer.image");

/** The minor version of Talos that a configuration installs, if its installer's tag tells. */
export const installedVersion = (config: readonly Mapping[]): number | undefined =>
  minorOf(installerOf(config));

/** The oldest format that a configuration can be in, going by the documents that each format began to write. */
function oldestFormat(config: readonly Mapping[]): number {
  const ids = config.map(documentId);
  return ids.includes("KubeClusterConfig") ? 14 : ids.includes("HostnameConfig") ? 12 : 0;
}

/** Versions that do not go together. `format` is the one that was asked for, where that is known. */
export function findVersionDoubts(config: readonly Mapping[], format?: number): string[] {
  const installer = installerOf(config);
  const installed = minorOf(installer);
  const least = format ?? oldestFormat(config);
  const isOlder = installed !== undefined && installed < least;
  const doubts = isOlder
    ? [
        `The installer image is that of Talos 1.${installed}, which is older than the configuration's format, ` +
          `1.${least}. A node that installs it may not be able to read its configuration. Choose a newer installer`,
      ]
    : [];
  if (
    installed !== undefined &&
    installed >= 14 &&
    /^ghcr\.io\/siderolabs\/installer:v[\d.]+$/.test(installer ?? "")
  ) {
    doubts.push(`There is no ${installer}: from Talos 1.14 only the Image Factory serves installers`);
  }

  // Clusters keep their first format through upgrades, so an installer that the user chose says more.
  const isChosen = installed !== undefined && installer !== defaultInstaller(installed);
  const talos = isChosen && !isOlder ? installed : format;
  const [oldest = 0, newest = Number.POSITIVE_INFINITY] = KUBERNETES_RANGES[talos ?? 0] ?? [];
  const outside = [
    setting(config, "machine.kubelet.image", "KubeletConfig", "image"),
    setting(config, "cluster.apiServer.image", "KubeAPIServerConfig", "image"),
  ]
    .map(minorOf)
    .find((minor) => minor !== undefined && (minor < oldest || minor > newest));
  if (outside === undefined) return doubts;
  return [
    ...doubts,
    `Talos 1.${talos} runs Kubernetes 1.${oldest} to 1.${newest}, but the configuration has 1.${outside}. ` +
      "Unless the nodes run another version of Talos, set kubernetes_version to one in that range",
  ];
}
