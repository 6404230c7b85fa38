import { at, listAt, numberAt, stringAt, stringMapAt } from "../../shared/http/json.js";
import { decodeRange } from "./cluster-json.js";
import type { ReplicaRange } from "./cluster-model.js";
import { removeWithCluster } from "./clusters.js";
import type { RequestContext } from "./connection.js";
import { createOnce, get, idOf, path, send } from "./requests.js";

export interface MachinePool {
  id: string;
  instance_type?: string;
  replicas?: number;
  autoscaling?: ReplicaRange;
  labels?: Readonly<Record<string, string>>;
  taints?: readonly { key: string; value?: string; effect: string }[];
}

const poolPath = (cluster: string, id: string): string => path`/clusters/${cluster}/machine_pools/${id}`;

export async function getMachinePool(
  context: RequestContext,
  cluster: string,
  id: string,
): Promise<MachinePool | undefined> {
  const json = await get(context, poolPath(cluster, id));
  if (json === undefined) return undefined;
  return {
    id: idOf(json),
    instance_type: stringAt(json, "instance_type"),
    replicas: numberAt(json, "replicas"),
    autoscaling: decodeRange(at(json, "autoscaling")),
    labels: stringMapAt(json, "labels"),
    taints: listAt(json, "taints").map((taint) => ({
      key: stringAt(taint, "key") ?? "",
      value: stringAt(taint, "value"),
      effect: stringAt(taint, "effect") ?? "",
    })),
  };
}

export async function createMachinePool(
  context: RequestContext,
  cluster: string,
  pool: MachinePool,
): Promise<void> {
  const body = { kind: "MachinePool", ...pool };
  await createOnce(
    context,
    () => send(context, { method: "POST", path: path`/clusters/${cluster}/machine_pools`, body }),
    async () => {
      const found = await getMachinePool(context, cluster, pool.id);
      return found && shapeOf(found) === shapeOf(pool) ? found : undefined;
    },
  );
}

function shapeOf({ instance_type, replicas, autoscaling }: MachinePool): string {
  return [instance_type, autoscaling?.min_replicas ?? replicas, autoscaling?.max_replicas].join();
}

export async function patchMachinePool(
  context: RequestContext,
  cluster: string,
  patch: MachinePool,
): Promise<void> {
  await send(context, {
    method: "PATCH",
    path: poolPath(cluster, patch.id),
    body: { kind: "MachinePool", ...patch },
  });
}

export function removeMachinePool(context: RequestContext, cluster: string, id: string): Promise<void> {
  return removeWithCluster(context, cluster, poolPath(cluster, id));
}
