// The IAM roles of a ROSA cluster that uses AWS's Security Token Service, and its OpenID issuer.

import {
  type Context,
  type Draft,
  isUnknown,
  known,
  messageOf,
  minLength,
  type Plan,
  type State,
  t,
} from "terrasmith";
import type { Cluster } from "../../api/cluster-model.js";
import type { Operation } from "../../common/cluster/waits.js";

const role = t.string().replace();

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
    .check(minLength(6))
    .describe("The roles of the operators, six or more. Another role for an operator replaces the cluster."),
  oidc_endpoint_url: t
    .string()
    .computed()
    .stable()
    .describe("The cluster's OpenID issuer, without `https://`."),
  thumbprint: t
    .string()
    .computed()
    .stable()
    .describe("Thumbprint of the issuer's certificate, for AWS IAM. Empty if it could not be fetched."),
};

export const sts = t
  .object(attributes)
  .optional()
  .describe("Uses short-lived AWS credentials, through these roles.");

type Sts = State<typeof attributes>;
type Roles = readonly State<typeof operatorRole>[];

const operatorOf = ({ namespace, name }: Roles[number]): string => `${namespace}/${name}`;

/** Upgrades add operators, so two lists are at odds only where they give one operator different roles. */
function areAtOdds(some: Roles, others: Roles): boolean {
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
  if (areAtOdds(stored.operator_iam_roles, configured.operator_iam_roles)) return true;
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

export function observeSts(cluster: Cluster, prior?: Plan<typeof attributes>): Sts | undefined {
  const found = cluster.sts ?? prior;
  if (!found) return undefined;
  const roles = [...found.operator_iam_roles];
  const stillHolds = prior && !areAtOdds(roles, prior.operator_iam_roles);
  const machines = found.instance_iam_roles;
  return {
    role_arn: found.role_arn,
    support_role_arn: found.support_role_arn || (prior?.support_role_arn ?? ""),
    instance_iam_roles: machines.master_role_arn ? machines : (prior?.instance_iam_roles ?? machines),
    operator_iam_roles: stillHolds ? prior.operator_iam_roles : roles,
    oidc_endpoint_url:
      cluster.oidc_endpoint_url.replace(/^https:\/\//, "") || (prior?.oidc_endpoint_url ?? ""),
    thumbprint: prior?.thumbprint ?? "",
  };
}

/** A failed look-up keeps the stored thumbprint, since an empty one would break the cluster's trust in IAM. */
export async function withThumbprint(context: Operation, found: Sts | undefined): Promise<Sts | undefined> {
  if (!found?.oidc_endpoint_url) return found;
  const issuer = `https://${found.oidc_endpoint_url}`;
  const { fetchThumbprint } = await import("../../api/thumbprint.js");
  try {
    return { ...found, thumbprint: await fetchThumbprint(context, issuer) };
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, "");
    context.warn(`Could not fetch the thumbprint of ${issuer}: ${cause}. The next refresh tries again.`, {
      path: ["sts", "thumbprint"],
    });
    return found;
  }
}
