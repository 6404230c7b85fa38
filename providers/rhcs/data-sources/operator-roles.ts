// The IAM roles that the operators of either kind of cluster need.
import { t } from "terrasmith";
import { shape } from "terrasmith/http";
import { list } from "../../shared/ocm/api/requests.js";
import { text } from "../../shared/ocm/api/shapes.js";
import { rhcs } from "../provider.js";

const operator = shape.within(
  "operator",
  shape.object({ name: text, namespace: text, service_accounts: shape.list(shape.string()).default([]) }),
);

const role = t.object({
  operator_name: t.string().describe("The name of the operator's credentials."),
  operator_namespace: t.string().describe("Their namespace."),
  role_name: t.string().describe("The name that OCM expects the role to have."),
  policy_name: t.string().describe("The name of its policy."),
  service_accounts: t.list(t.string()).describe("The subjects that its trust policy must allow."),
});

const schema = {
  operator_role_prefix: t.string().describe("The start of each role's name."),
  account_role_prefix: t
    .string()
    .optional()
    .describe("The start of each policy's name, or else `ManagedOpenShift`."),
  operator_iam_roles: t.list(role).computed().describe("The roles, in the order of their namespaces."),
};

/** IAM takes names of up to 64 characters. */
const iamName = (...parts: string[]): string => parts.join("-").slice(0, 64);

function operatorRoles(type: string, hosted: boolean) {
  return rhcs.dataSource(type, {
    description: `The IAM roles that the operators of a ${hosted ? "hosted" : "classic"} cluster need.`,
    subcategory: "AWS access",
    schema,
    async read(context) {
      const { operator_role_prefix, account_role_prefix } = context.config;
      const query = { is_hypershift: hosted ? "true" : undefined };
      const operators = await list(context, "/aws_inquiries/sts_credential_requests", operator, query);
      // Modules index this list, so its order must not depend on the service or the locale.
      const key = ({ namespace, name }: (typeof operators)[number]): string => `${namespace} ${name}`;
      const roles = operators
        .toSorted((a, b) => (key(a) < key(b) ? -1 : 1))
        .map(({ name, namespace, service_accounts }) => ({
          operator_name: name,
          operator_namespace: namespace,
          role_name: iamName(operator_role_prefix, namespace, name),
          policy_name: iamName(account_role_prefix || "ManagedOpenShift", namespace, name),
          service_accounts: service_accounts.map(
            (account) => `system:serviceaccount:${namespace}:${account}`,
          ),
        }));
      return { operator_iam_roles: roles };
    },
  });
}

export const rosaOperatorRoles = operatorRoles("rosa_operator_roles", false);
export const rosaHcpOperatorRoles = operatorRoles("rosa_hcp_operator_roles", true);
