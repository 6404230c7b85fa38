export type MachineType = "controlplane" | "worker";

export interface ClusterOptions {
  readonly name: string;
  readonly endpoint: string;
  /** See `parseFormat`. */
  readonly format: number;
  readonly kubernetesVersion: string;
  readonly installDisk: string;
  readonly installImage: string;
  readonly dnsDomain: string;
  readonly persist: boolean;
  readonly discovery: boolean;
  readonly kubespan: boolean;
  readonly additionalSans: readonly string[];
  readonly registryMirrors: Readonly<Record<string, string>>;
}
