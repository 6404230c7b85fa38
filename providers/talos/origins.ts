import {
  DEFAULT_KUBERNETES_VERSION,
  DEFAULT_TALOS_VERSION,
} from "./common/machine-config/generate/defaults.js";

/** The providers that `terrasmith migrate` replaces with this one. */
export const addresses = ["siderolabs/talos", "tensor5/talos"];

/** What is sensitive here and was not in the origin. */
export const newlySensitive = {
  talos_bootstrap: ["machine_key", "client_key", "raw"],
  talos_machine_configuration_apply: ["machine_configuration_input_wo"],
};

type Attributes = Readonly<Record<string, unknown>>;

/** One object as the origin stored it, and as the plan has it. A value that is not known yet is absent. */
interface Comparison {
  readonly type: string;
  readonly stored: Attributes;
  readonly planned: Attributes;
}

const text = (value: unknown): string => (typeof value === "string" ? value : "");
const bare = (version: unknown): string => text(version).replace(/^v/, "");
const minor = (version: unknown): string => bare(version).split(".", 2).join(".");

/** The images in a machine configuration, comments aside. */
function imagesIn({ machine_configuration }: Attributes): string[] {
  return [...text(machine_configuration).matchAll(/^ *image: +["']?([^\s"']+)/gm)].map(
    ([, image = ""]) => image,
  );
}

function kubernetesIn(attributes: Attributes): string {
  const component = /\/(?:kubelet|kube-(?:apiserver|controller-manager|proxy|scheduler)):v([\w.-]+)/;
  return [...new Set(imagesIn(attributes).flatMap((image) => component.exec(image)?.[1] ?? []))]
    .sort()
    .join(" and ");
}

function installerIn(attributes: Attributes): string | undefined {
  return imagesIn(attributes).find((image) => /installer[/:]/.test(image));
}

/** The origin stores the defaults that it used, so its own state says what to set. */
function generatorChanges({ stored, planned }: Comparison): string[] {
  if (stored.machine_configuration === planned.machine_configuration) return [];
  const has = (kind: string): boolean => text(stored.machine_configuration).includes(`\nkind: ${kind}\n`);
  if (minor(stored.talos_version) === "1.14" && !has("KubeClusterConfig")) {
    return [
      'it is in a draft of the 1.14 format, which this provider does not write: set talos_version = "v1.13", and apply that with the origin',
    ];
  }
  const found: string[] = [];
  const kubernetes = bare(planned.kubernetes_version ?? DEFAULT_KUBERNETES_VERSION);
  if (stored.kubernetes_version && bare(stored.kubernetes_version) !== kubernetes) {
    found.push(`set kubernetes_version = "${stored.kubernetes_version}", or it would become ${kubernetes}`);
  }
  const format = minor(planned.talos_version ?? DEFAULT_TALOS_VERSION);
  if (stored.talos_version && minor(stored.talos_version) !== format) {
    found.push(
      `set talos_version = "${stored.talos_version}", or the format would become that of v${format}`,
    );
  }
  const [before, after] = [installerIn(stored), installerIn(planned)];
  if (before && after && before !== after) {
    const patch = has("UnattendedInstallConfig")
      ? `apiVersion = "v1alpha1", kind = "UnattendedInstallConfig", installer = { image = "${before}" }`
      : `machine = { install = { image = "${before}" } }`;
    found.push(`add yamlencode({ ${patch} }) to config_patches, or the installer would become ${after}`);
  }
  return found;
}

/** Judges what reaches the node, since that may come from an ephemeral resource or be patched again. */
function nodeChanges({ stored, planned }: Comparison): string[] {
  const advice = "set kubernetes_version where its configuration is generated";
  const [before, after] = [kubernetesIn(stored), kubernetesIn(planned)];
  if (before && after && before !== after)
    return [`${advice}, or Kubernetes ${before} would become ${after}`];
  const hash = stored.machine_configuration_hash;
  if (!stored.machine_configuration && hash && hash !== planned.machine_configuration_hash) {
    return [
      `${advice}, with talos_version and the installer's image: its write-only configuration would change`,
    ];
  }
  return [];
}

/** What to set so that an object stays as it is. Each release of siderolabs/talos has its own defaults. */
export function settingsToPin(comparison: Comparison): string[] {
  if (comparison.type === "talos_machine_configuration") return generatorChanges(comparison);
  const holdsConfiguration = ["talos_machine", "talos_machine_configuration_apply"].includes(comparison.type);
  return holdsConfiguration ? nodeChanges(comparison) : [];
}
