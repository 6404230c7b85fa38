import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import type { ResetRequest } from "../api/generated/machine.js";
import type { NodeConfig } from "./node-config.js";

interface Installed {
  readonly config: NodeConfig | undefined;
  readonly minor: number;
}

/** Each system volume's block device. One that is a directory of EPHEMERAL has none. */
export function volumesOf(machine: Installed): Map<string, string | undefined> {
  const movable = machine.minor >= 10 ? ["ETCD", "CRI", "KUBELET", "LOG"] : [];
  const partitions = [
    "META",
    "STATE",
    "EPHEMERAL",
    ...((machine.minor >= 14 && machine.config?.partitions) || []),
  ];
  return new Map([
    ...movable.map((id): [string, undefined] => [id, undefined]),
    ...partitions.map((id, index): [string, string] => [id, `/dev/sda${index + 2}`]),
  ]);
}

/** What a reset would wipe. Throws a node's refusal. */
export function wipedBy(
  machine: Installed,
  request: ResetRequest,
): Record<"etcd" | "meta" | "state" | "system", boolean> {
  const volumes = volumesOf(machine);
  const labels = request.systemPartitionsToWipe.map(({ label }) => label);
  const goesWithEphemeral = (id: string): boolean =>
    machine.minor >= 14 && volumes.has(id) && labels.includes("EPHEMERAL");
  const unlocated = labels.find((id) => !volumes.get(id) && !goesWithEphemeral(id));
  if (unlocated) throw new GrpcStatus("UNKNOWN", `failed to reset: volume "${unlocated}" is not located`);

  // Without a list of partitions the whole system disk is wiped, and nothing is left to boot.
  const system = labels.length === 0;
  const wipes = (id: string): boolean => system || labels.includes(id);
  return {
    etcd: wipes(volumes.get("ETCD") ? "ETCD" : "EPHEMERAL"),
    meta: wipes("META"),
    state: wipes("STATE"),
    system,
  };
}
