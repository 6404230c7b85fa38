// What the data sources of both kinds of cluster share.
import { minLength, t } from "terrasmith";
import type { HandlerContext } from "../../../shared/ocm/common/waits.js";

// Red Hat's provider lets a configuration set these, though they select nothing.
const settable = t.string().optional().computed().nullable();

export const lookUpAttributes = {
  id: t.string().check(minLength(1)).describe("The cluster's id, its name or its external id."),
  domain_prefix: settable.describe("The first label of the cluster's domain."),
  kms_key_arn: settable.describe("ARN of the KMS key that encrypts the nodes' disks."),
};

export async function lookUpCluster(context: HandlerContext & { readonly config: { readonly id: string } }) {
  return (await import("./operations.js")).lookUpCluster(context);
}
