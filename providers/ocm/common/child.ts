// What the resources inside a cluster have in common.
import { matches, t } from "terrasmith";

export const clusterId = t
  .string()
  .check(matches(/^[\w-]+$/, "the id of a cluster, such as ocm_cluster.example.id"))
  .describe("Identifier of the cluster.");

/** Creation includes the wait for the cluster to be ready. */
export const childTimeouts = { create: "2h", read: "5m", delete: "10m" };
