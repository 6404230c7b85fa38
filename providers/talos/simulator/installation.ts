import { parseAllDocuments } from "yaml";
import type { NodeConfig } from "./node-config.js";

/** The image of each part of Kubernetes. */
export type Images = Readonly<Record<keyof typeof IMAGE_SETTINGS, string>>;

/** Each one's place in the main document, and the document that has it from Talos 1.14. */
const IMAGE_SETTINGS = {
  "kube-apiserver": ["cluster", "apiServer", "KubeAPIServerConfig"],
  "kube-controller-manager": ["cluster", "controllerManager", "KubeControllerManagerConfig"],
  "kube-scheduler": ["cluster", "scheduler", "KubeSchedulerConfig"],
  "kube-proxy": ["cluster", "proxy", "KubeProxyConfig"],
  kubelet: ["machine", "kubelet", "KubeletConfig"],
};

export interface Installation {
  readonly images: Images;
  readonly disk: string;
  readonly cni: string;
  readonly proxy: boolean;
  readonly dns: boolean;
}

const known = new WeakMap<NodeConfig, Installation>();

/** Where a configuration installs Talos, and which parts of Kubernetes it has Talos deploy. */
export function installationOf(config: NodeConfig): Installation {
  const installation = known.get(config) ?? read(config.text);
  known.set(config, installation);
  return installation;
}

function read(text: string): Installation {
  const documents = parseAllDocuments(text);
  const main = documents.find((document) => document.has("machine"));
  function imageOf(part: keyof Images): string {
    const [section, name, kind] = IMAGE_SETTINGS[part];
    const own = documents.find((document) => document.get("kind") === kind)?.get("image");
    return String(own ?? main?.getIn([section, name, "image"]) ?? `${part}:v1.35.0`);
  }
  return {
    images: {
      "kube-apiserver": imageOf("kube-apiserver"),
      "kube-controller-manager": imageOf("kube-controller-manager"),
      "kube-scheduler": imageOf("kube-scheduler"),
      "kube-proxy": imageOf("kube-proxy"),
      kubelet: imageOf("kubelet"),
    },
    disk: String(main?.getIn(["machine", "install", "disk"]) ?? "/dev/sda"),
    cni: String(main?.getIn(["cluster", "network", "cni", "name"]) ?? "flannel"),
    proxy: main?.getIn(["cluster", "proxy", "disabled"]) !== true,
    dns: main?.getIn(["cluster", "coreDNS", "disabled"]) !== true,
  };
}
