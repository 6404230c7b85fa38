import { kinds, listResources, type Source } from "./resources.js";

/** By their numbers on the wire. */
export const STAGES = [
  "unknown",
  "booting",
  "installing",
  "maintenance",
  "running",
  "rebooting",
  "shutting down",
  "resetting",
  "upgrading",
] as const;

/** A node's own summary of itself. */
export interface Status {
  readonly stage: (typeof STAGES)[number];
  /** Whether its services, its static pods and its Kubernetes node are all ready. */
  readonly ready: boolean;
  /** Why not. */
  readonly unmet: readonly string[];
}

export async function readStatus(client: Source): Promise<Status> {
  const { stage = 0, status } = (await listResources(client, kinds.machineStatus))?.get("machine") ?? {};
  return {
    stage: STAGES[stage] ?? "unknown",
    ready: status?.ready ?? false,
    unmet: status?.unmet.map(({ reason }) => reason) ?? [],
  };
}

/** A node that has been told to go down answers for a while as if nothing were wrong. */
export const isGoingDown = ({ stage }: Status): boolean => STAGES.indexOf(stage) > STAGES.indexOf("running");
