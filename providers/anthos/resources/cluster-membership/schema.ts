import { t } from "terrasmith";
import { locationSchema } from "../../common/cluster-location.js";
import { dnsLabel, projectId } from "../../common/names.js";
import { ownerMark } from "../../common/owner-mark.js";

export const membershipSchema = {
  id: t.string().computed().stable().describe("The UID of the cluster's `kube-system` namespace."),
  hub_project_id: t
    .string()
    .replace()
    .check(projectId)
    .describe("The Google Cloud project to register with."),
  cluster_name: t.string().replace().check(dnsLabel).describe("The membership's name in the Hub."),
  description: t.string().optional().local().describe("A note, which is kept only in state."),
  ...locationSchema,
  delete_artifacts_on_destroy: t
    .boolean()
    .default(true)
    .local()
    .describe(
      "Whether a destroy also removes the Membership object and its CRD. If not, it needs no cluster.",
    ),
  force_destroy: t
    .boolean()
    .optional()
    .local()
    .describe(
      "Whether a destroy also deletes the membership's subresources, such as its bindings to scopes. By default the Hub refuses while there are any.",
    ),
  owner_mark: ownerMark,
  status: t.string().computed().stable().describe("`registered`, or else what the next apply will repair."),
};

export type MembershipSchema = typeof membershipSchema;

export type MembershipIdentity = "hub_project_id" | "cluster_name";
