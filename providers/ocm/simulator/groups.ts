import { stringAt } from "../../shared/http/json.js";
import { demand, found } from "./errors.js";
import { type ClusterRecord, clusterOf, readyClusterOf } from "./model.js";
import { page, type Routes } from "./router.js";

function membersOf(cluster: ClusterRecord, group: string): Set<string> {
  return found(cluster.groups.get(group), `Group '${group}'`);
}

function userOf(cluster: ClusterRecord, group: string, id: string): unknown {
  return found(membersOf(cluster, group).has(id) ? { kind: "User", id } : undefined, `User '${id}'`);
}

export const groupRoutes: Routes = {
  "GET /clusters/*/groups": (call, cluster) =>
    page(
      call,
      "Group",
      [...clusterOf(call.service, cluster).groups.keys()].map((id) => ({ kind: "Group", id })),
    ),
  "POST /clusters/*/groups/*/users": ({ service, body }, cluster, group) => {
    const members = membersOf(readyClusterOf(service, cluster), group);
    const id = stringAt(body, "id") ?? "";
    demand(!/[:/%]|^(~|\.{0,2})$/.test(id), `User name '${id}' is not valid`);
    demand(!members.has(id), `User '${id}' already exists in group '${group}'`);
    members.add(id);
    return { kind: "User", id };
  },
  "GET /clusters/*/groups/*/users/*": ({ service }, cluster, group, id) =>
    userOf(clusterOf(service, cluster), group, id),
  "DELETE /clusters/*/groups/*/users/*": ({ service }, cluster, group, id) => {
    userOf(clusterOf(service, cluster), group, id);
    membersOf(readyClusterOf(service, cluster), group).delete(id);
  },
};
