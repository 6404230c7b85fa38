import { parseAllDocuments } from "yaml";
import type { NodeConfig } from "./node-config.js";

export interface Installation {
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
  const main = parseAllDocuments(text).find((document) => document.has("machine"));
  return {
    disk: String(main?.getIn(["machine", "install", "disk"]) ?? "/dev/sda"),
    cni: String(main?.getIn(["cluster", "network", "cni", "name"]) ?? "flannel"),
    proxy: main?.getIn(["cluster", "proxy", "disabled"]) !== true,
    dns: main?.getIn(["cluster", "coreDNS", "disabled"]) !== true,
  };
}
