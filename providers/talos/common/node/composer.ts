import type { Context } from "terrasmith";
import { type Configs, readConfigs } from "../../api/resources.js";
import { type Images, imagesOf, versionOf, withImages } from "../machine-config/kubernetes-images.js";
import { parseConfig } from "../machine-config/patch.js";
import { printYaml } from "../machine-config/print-yaml.js";
import type { Mapping } from "../machine-config/tree.js";
import { redactSecrets } from "../patches.js";
import { findControlPlane } from "../rollout/control-plane.js";
import type { Work } from "../rollout/work.js";
import { assertNoSkippedMinor, imagesToKeep, olderParts } from "./kubernetes-version.js";

export interface Wanted {
  readonly text: string;
  readonly documents: readonly Mapping[];
  readonly ignoresKubernetes?: boolean;
}

/** Makes the text that a node is sent: the user's, with Kubernetes at the version that the node is to keep. */
export class Composer {
  /** The images in the last text. */
  sent: Images | undefined;

  constructor(
    private readonly work: Work,
    private readonly wanted: Wanted,
    /** The images in the configuration that was applied last. */
    private readonly asked: Images | undefined,
    /** What the node ran, in case it has been wiped. */
    private lastRun: Images,
  ) {}

  compose(configs: Configs | undefined): string {
    const { work, asked } = this;
    const { text, documents, ignoresKubernetes: isIgnored = false } = this.wanted;
    const wanted = imagesOf(documents);
    const running = imagesIn(configs?.active, work.context) ?? this.lastRun;
    const staged = imagesIn(configs?.staged, work.context);
    const kept = imagesToKeep({ wanted, asked, running, staged, isIgnored });
    this.sent = { ...wanted, ...kept };
    const [from, to] = [running, this.sent].map((images) => versionOf(images["kube-apiserver"]));
    if (work.vitals?.members) assertNoSkippedMinor(from, to);
    return Object.keys(kept).length > 0 ? printYaml(withImages(documents, kept)) : text;
  }

  /** For a wiped node, whose cluster may have been upgraded since the last refresh that Terraform saved. */
  async catchUp(): Promise<void> {
    const { work, wanted } = this;
    // A worker's kubelet may lag behind on purpose.
    if (work.task.role === "worker" && !wanted.ignoresKubernetes) return;
    const other = await findControlPlane(work);
    if (!other) return;
    const current = imagesIn((await readConfigs(other.client)).active, work.context) ?? {};
    const newer = olderParts(this.lastRun, current).map((part) => [part, current[part]]);
    this.lastRun = { ...this.lastRun, ...Object.fromEntries(newer) };
  }
}

function imagesIn(text: string | undefined, { redact }: Context): Images | undefined {
  if (text === undefined) return undefined;
  const documents = parseConfig(text);
  redactSecrets(documents, redact);
  return imagesOf(documents);
}
