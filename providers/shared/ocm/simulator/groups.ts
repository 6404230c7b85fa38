import { stringAt } from "../../simulator/json.js";
import { orNotFound, refuseUnless } from "./errors.js";
import { type ClusterRecord, clusterOf, readyClusterOf } from "./model.js";
import { page, type Routes } from "./router.js";

function membersOf(cluster: ClusterRecord, group: string): Set<string> {
  return orNotFound(cluster.groups.get(group), `Group '${group}'`);
}

function userOf(cluster: ClusterRecord, group: string, id: string): unknown {
  return orNotFound(membersOf(cluster, group).has(id) ? { kind: "User", id } : undefined, `User '${id}'`);
}

export const groupRoutes: Routes = {
  "GET /clusters/*/groups": (request, cluster) =>
    page(
      request,
      "Group",
      [...clusterOf(request.service, cluster).groups.keys()].map((id) => ({ kind: "Group", id })),
    ),
  "POST /clusters/*/groups/*/users": ({ service, body }, cluster, group) => {
    const members = membersOf(readyClusterOf(service, cluster), group);
    const id = stringAt(body, "id") ?? "";
    refuseUnless(!/[:/%]|^(~|\.{0,2})$/.test(id), `User name '${id}' is not valid`);
    refuseUnless(!members.has(id), `User '${id}' already exists in group '${group}'`);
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
