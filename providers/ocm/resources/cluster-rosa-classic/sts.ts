// The IAM roles of a ROSA cluster that uses AWS's Security Token Service, and its OpenID issuer.

import { type Context, type Draft, isUnknown, known, minLength, type Plan, type State, t } from "terrasmith";
import type { Cluster } from "../../../shared/ocm/api/cluster-model.js";
import { thumbprintOf } from "../../../shared/ocm/common/thumbprint.js";
import type { HandlerContext } from "../../../shared/ocm/common/waits.js";

const role = t.string().replace().keepIfOmitted();

const operatorRole = {
  name: t.string().describe("Name of the operator's secret."),
  namespace: t.string().describe("Namespace of the operator."),
  role_arn: t.string().describe("ARN of the operator's role."),
};

const attributes = {
  role_arn: role.describe("ARN of the installer's role."),
  support_role_arn: role.describe("ARN of the role for Red Hat's support."),
  instance_iam_roles: t
    .object({
      master_role_arn: role.describe("ARN of the control plane's role."),
      worker_role_arn: role.describe("ARN of the compute nodes' role."),
    })
    .describe("The roles of the machines."),
  operator_iam_roles: t
    .list(t.object(operatorRole))
    .keepIfOmitted()
    .check(minLength(6))
    .describe("The roles of the operators, six or more. Another role for an operator replaces the cluster."),
  oidc_endpoint_url: t
    .string()
    .computed()
    .stable()
    .keepIfOmitted("")
    .describe("The cluster's OpenID issuer, without `https://`."),
  thumbprint: t
    .string()
    .computed()
    .stable()
    .keepIfOmitted("")
    .describe("Thumbprint of the issuer's certificate, for AWS IAM. Empty if it could not be fetched."),
};

export const sts = t
  .object(attributes)
  .optional()
  .keepIfOmitted()
  .describe("Uses short-lived AWS credentials, through these roles.");

type Sts = State<typeof attributes>;
type Roles = readonly State<typeof operatorRole>[];

const operatorOf = ({ namespace, name }: Roles[number]): string => `${namespace}/${name}`;

/** Upgrades add operators, so two lists conflict only where they give one operator different roles. */
function conflict(some: Roles, others: Roles): boolean {
  return some.some((role) =>
    others.some((other) => operatorOf(other) === operatorOf(role) && other.role_arn !== role.role_arn),
  );
}

export function needsOtherRoles(
  { warn }: Context,
  stored: Sts | undefined,
  configured: Draft<{ sts: typeof sts }>["sts"],
): boolean {
  if (!stored || !configured || isUnknown(configured)) return stored !== configured;
  if (!known(configured, "operator_iam_roles")) return true;
  if (conflict(stored.operator_iam_roles, configured.operator_iam_roles)) return true;
  const present = stored.operator_iam_roles.map(operatorOf);
  const added = configured.operator_iam_roles
    .map(operatorOf)
    .filter((operator) => !present.includes(operator));
  if (added.length > 0) {
    warn(
      `Roles are sent to OCM only with a new cluster. Those of ${added.join(", ")} are stored, but not sent.`,
      {
        path: ["sts", "operator_iam_roles"],
      },
    );
  }
  return false;
}

/** `sts` as a reply gives it. What is left out keeps its stored value. */
export type ReportedSts = Partial<Omit<Sts, "instance_iam_roles">> & {
  instance_iam_roles: Partial<Sts["instance_iam_roles"]>;
};

/** `written` is the plan or the state. Its operators' roles stand unless the service has others for them. */
export function reportedSts(cluster: Cluster, written?: Plan<typeof attributes>): ReportedSts | undefined {
  if (!cluster.sts) return undefined;
  const roles = [...cluster.sts.operator_iam_roles];
  return {
    ...cluster.sts,
    operator_iam_roles: written && !conflict(roles, written.operator_iam_roles) ? undefined : roles,
    oidc_endpoint_url: cluster.oidc_endpoint_url.replace(/^https:\/\//, "") || undefined,
  };
}

/** A failed look-up keeps the stored thumbprint, since an empty one would break the cluster's trust in IAM. */
export async function withThumbprint(
  context: HandlerContext,
  found: ReportedSts | undefined,
): Promise<ReportedSts | undefined> {
  if (!found?.oidc_endpoint_url) return found;
  return {
    ...found,
    thumbprint: await thumbprintOf(context, `https://${found.oidc_endpoint_url}`, ["sts", "thumbprint"]),
  };
}
