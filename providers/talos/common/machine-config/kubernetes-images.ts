// The images of Kubernetes in a machine configuration, whose tags are the cluster's version.
import { parseImage } from "../../api/versions.js";
import { documentId, MAIN_DOCUMENT } from "./document.js";
import { at, isMapping, type Mapping, spelling, type Tree } from "./tree.js";

/** In the order of an upgrade: each part's section of the main document, and from Talos 1.14 its own document. */
const PLACES = {
  "kube-apiserver": { section: ["cluster", "apiServer"], kind: "KubeAPIServerConfig" },
  "kube-controller-manager": {
    section: ["cluster", "controllerManager"],
    kind: "KubeControllerManagerConfig",
  },
  "kube-scheduler": { section: ["cluster", "scheduler"], kind: "KubeSchedulerConfig" },
  "kube-proxy": { section: ["cluster", "proxy"], kind: "KubeProxyConfig" },
  kubelet: { section: ["machine", "kubelet"], kind: "KubeletConfig" },
} as const;

export type Part = keyof typeof PLACES;
export type Images = Readonly<Record<string, string>>;

export const PARTS: readonly Part[] = [
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "kube-proxy",
  "kubelet",
];

/** Where a part's image is, or would be. */
function placeOf(config: readonly Mapping[], part: Part): { index: number; path: string[] } {
  const ids = config.map(documentId);
  const { section, kind } = PLACES[part];
  return ids.includes(kind)
    ? { index: ids.indexOf(kind), path: ["image"] }
    : { index: ids.indexOf(MAIN_DOCUMENT), path: [...section, "image"] };
}

/** By part. One that is left to Talos's default is absent. */
export function imagesOf(config: readonly Mapping[]): Images {
  return Object.fromEntries(
    PARTS.flatMap((part) => {
      const { index, path } = placeOf(config, part);
      const image = spelling(at(config[index], ...path));
      return image ? [[part, image]] : [];
    }),
  );
}

function withValue(
  tree: Tree | undefined,
  [key = "", ...rest]: readonly string[],
  value: Tree | undefined,
): Mapping {
  const mapping = isMapping(tree) ? tree : {};
  return { ...mapping, [key]: rest.length > 0 ? withValue(at(mapping, key), rest, value) : value };
}

/** Sets the given images, or with `undefined` unsets them. Nothing else is read, so any Talos's settings pass. */
export function withImages(
  config: readonly Mapping[],
  images: Readonly<Record<string, string | undefined>>,
): Mapping[] {
  return PARTS.filter((part) => part in images).reduce(
    (documents, part) => {
      const { index, path } = placeOf(documents, part);
      return documents.map((document, place) =>
        place === index ? withValue(document, path, images[part]) : document,
      );
    },
    [...config],
  );
}

/** Such as `v1.35.2`, without the `-slim` or `-fat` of a kubelet. */
export function versionOf(image: string | undefined): string | undefined {
  return /^v\d+\.\d+\.\d+(-(alpha|beta|rc)\.\d+)?/.exec(parseImage(image ?? "").tag ?? "")?.[0];
}

/** A part's image at another version. A mirror and a kubelet's variant stay. */
export function atVersion(part: Part, image: string | undefined, version: string): string {
  const standard = part === "kubelet" ? "ghcr.io/siderolabs/kubelet" : `registry.k8s.io/${part}`;
  const { repository, tag = "" } = parseImage(image ?? standard);
  // That registry has nothing after Kubernetes 1.26.
  return `${repository.replace(/^k8s\.gcr\.io\//, "registry.k8s.io/")}:${version}${/-(slim|fat)$/.exec(tag)?.[0] ?? ""}`;
}
