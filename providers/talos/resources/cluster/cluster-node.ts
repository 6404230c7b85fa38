import { NotYet } from "../../api/failures.js";
import type { Kubernetes } from "../../api/kubernetes/client.js";
import type { KubernetesNode } from "../../api/kubernetes/objects.js";
import { methods } from "../../api/methods.js";
import type { NodeClient } from "../../api/node-client.js";
import { readConfigs } from "../../api/resources.js";
import {
  atVersion,
  type Images,
  imagesOf,
  type Part,
  versionOf,
  withImages,
} from "../../common/machine-config/kubernetes-images.js";
import { parseConfig } from "../../common/machine-config/patch.js";
import { printYaml } from "../../common/machine-config/print-yaml.js";
import type { Mapping } from "../../common/machine-config/tree.js";
import { redactSecrets } from "../../common/patches.js";
import type { Work } from "../../common/rollout/work.js";

/** One node, for the length of an upgrade of Kubernetes. */
export class ClusterNode {
  readonly name: string;
  readonly kubeletVersion: string | undefined;
  readonly client: NodeClient;
  /** Its version of Talos. */
  talos = "";
  #images: Images = {};
  /** A change that waited for a reboot, which applying anything else drops. */
  #staged: Mapping[] | undefined;

  private constructor(
    private readonly work: Work,
    private readonly kubernetes: Kubernetes,
    private readonly node: KubernetesNode,
  ) {
    this.name = node.name;
    this.kubeletVersion = node.kubeletVersion;
    this.client = work.client.to(node.internalIps[0] ?? node.name);
  }

  /** Waits until the node answers. */
  static async open(work: Work, kubernetes: Kubernetes, node: KubernetesNode): Promise<ClusterNode> {
    const opened = new ClusterNode(work, kubernetes, node);
    await work.until(
      `node ${node.name} to answer. If it is gone for good, run kubectl delete node ${node.name}`,
      async () => {
        opened.talos = (await opened.client.call(methods.version, {})).version?.tag ?? "";
        await opened.#read();
      },
    );
    return opened;
  }

  has(part: Part): boolean {
    return part === "kubelet" || this.node.controlPlane;
  }

  imageOf(part: Part): string | undefined {
    return this.#images[part];
  }

  imageAt(part: Part, version: string): string {
    return atVersion(part, this.imageOf(part), version);
  }

  /** Puts one part at a version, and waits until that runs. */
  async upgrade(part: Part, version: string): Promise<void> {
    const { work, client, name } = this;
    await work.until(`node ${name} to take the new ${part}`, async () => {
      const active = await this.#read();
      const isSet = versionOf(this.imageOf(part)) === version;
      const image = { [part]: this.imageAt(part, version) };
      if (!isSet) await client.apply(printYaml(withImages(active, image)), "NO_REBOOT");
      if (!this.#staged) return;
      this.#staged = withImages(this.#staged, image);
      await client.apply(printYaml(this.#staged), "STAGED");
    });
    // Its pods change only with the manifests.
    if (part === "kube-proxy") return;
    await work.until(`${part} ${version} to be ready on ${name}`, async () => {
      const problem = await (part === "kubelet"
        ? this.#kubeletProblem(version)
        : this.#podProblem(part, version));
      if (problem) throw new NotYet(problem);
    });
  }

  async #read(): Promise<Mapping[]> {
    const configs = await readConfigs(this.client);
    if (configs.active === undefined) throw new NotYet(`Node ${this.name} shows no configuration.`);
    const active = parseConfig(configs.active);
    if (configs.staged) this.#staged = parseConfig(configs.staged);
    redactSecrets([active, this.#staged ?? []], this.work.context.redact);
    this.#images = imagesOf(active);
    return active;
  }

  async #podProblem(part: Part, version: string): Promise<string | undefined> {
    const pod = (await this.kubernetes.systemPods(part)).find(({ node }) => node === this.name);
    if (!pod?.images.some((image) => versionOf(image) === version)) return "The new pod has not started yet.";
    return pod.unready && `The new pod is not ready: ${pod.unready}.`;
  }

  /** A node that was not ready before, as without a pod network, need not be now. */
  async #kubeletProblem(version: string): Promise<string | undefined> {
    const now = await this.kubernetes.node(this.name);
    if (now?.kubeletVersion !== version) return `It still reports ${now?.kubeletVersion}.`;
    const wasOld = this.kubeletVersion !== version;
    return now.unready && !(this.node.unready && (wasOld || /network/i.test(now.unready)))
      ? `The node is not ready: ${now.unready}.`
      : undefined;
  }
}
