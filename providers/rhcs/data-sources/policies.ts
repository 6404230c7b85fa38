// The IAM policies of either kind of cluster, as the service gives them. Each attribute is a policy's id there.
import { t } from "terrasmith";
import { parseJson, shape } from "terrasmith/http";
import { list } from "../../shared/ocm/api/requests.js";
import { id, text } from "../../shared/ocm/api/shapes.js";
import { rhcs } from "../provider.js";

/** The role that each policy is for, by id. */
type Roles = Readonly<Record<string, string>>;

const ocmRole: Roles = {
  sts_ocm_trust_policy: "trust in the OCM role",
  sts_ocm_permission_policy: "the OCM role",
  sts_ocm_admin_permission_policy: "an OCM role that may also create roles",
  sts_ocm_no_console_permission_policy: "an OCM role that the web console does not use",
};

const policyText = (meaning: string) => t.string().optional().describe(meaning);

const attributes = (roles: Roles, form: string) =>
  Object.fromEntries(Object.entries(roles).map(([id, role]) => [id, policyText(`The ${form} for ${role}.`)]));

/** The one principal that the support role's trust policy names. */
function supportRole(document: string | undefined): string | undefined {
  if (document === undefined) return undefined;
  const principals = shape.list(shape.object({ arns: shape.unknown().optional().at("Principal", "AWS") }));
  const statements = shape.within("Statement", principals).read(parseJson(document));
  const [arn, another] = statements.flatMap(({ arns }) => arns ?? []);
  if (typeof arn === "string" && !another) return arn;
  throw new Error("OCM's trust policy for the support role does not name exactly one role.");
}

/** A classic cluster's policies are documents. AWS manages a hosted one's, which are known by ARN. */
function policies(type: string, kind: "classic" | "hosted", operators: Roles, accounts: Roles) {
  const form = kind === "hosted" ? "policy's ARN" : "policy";
  return rhcs.dataSource(type, {
    description: `The IAM policies for the roles of a ${kind} cluster. One that OCM does not have is null.`,
    subcategory: "AWS access",
    schema: {
      operator_role_policies: t
        .object(attributes(operators, form))
        .computed()
        .describe("For the operators' roles."),
      account_role_policies: t
        .object({
          ...attributes(accounts, form),
          sts_support_rh_sre_role: policyText("The ARN of Red Hat's role that may assume the support role."),
        })
        .computed()
        .describe("For the roles that all clusters of an account share."),
      ocm_role_policies: t
        .object(attributes(ocmRole, "policy"))
        .computed()
        .describe("For the role that OCM assumes."),
    },
    async read(context) {
      const all = await list(
        context,
        "/aws_inquiries/sts_policies",
        shape.object({ id, arn: text, details: text }),
      );
      const pick = (roles: Roles, field: "arn" | "details") =>
        Object.fromEntries(all.filter(({ id }) => id in roles).map((policy) => [policy.id, policy[field]]));
      const field = kind === "hosted" ? "arn" : "details";
      return {
        operator_role_policies: pick(operators, field),
        account_role_policies: {
          ...pick(accounts, field),
          sts_support_rh_sre_role: supportRole(
            all.find(({ id }) => id === "sts_support_trust_policy")?.details,
          ),
        },
        ocm_role_policies: pick(ocmRole, "details"),
      };
    },
  });
}

export const classicPolicies = policies(
  "policies",
  "classic",
  {
    openshift_aws_vpce_operator_avo_aws_creds_policy: "VPC endpoints",
    openshift_cloud_credential_operator_cloud_credential_operator_iam_ro_creds_policy: "cloud credentials",
    openshift_cloud_network_config_controller_cloud_credentials_policy: "the network controller",
    openshift_cluster_csi_drivers_ebs_cloud_credentials_policy: "the EBS driver",
    openshift_image_registry_installer_cloud_credentials_policy: "the image registry",
    openshift_ingress_operator_cloud_credentials_policy: "ingress",
    openshift_machine_api_aws_cloud_credentials_policy: "the machine API",
    shared_vpc_openshift_ingress_operator_cloud_credentials_policy: "ingress in a shared VPC",
  },
  {
    sts_installer_permission_policy: "the installer",
    sts_instance_controlplane_permission_policy: "control plane nodes",
    sts_instance_worker_permission_policy: "worker nodes",
    sts_support_permission_policy: "support",
  },
);

export const hcpPolicies = policies(
  "hcp_policies",
  "hosted",
  {
    openshift_hcp_capa_controller_manager_credentials_policy: "node pools",
    openshift_hcp_cloud_network_config_controller_cloud_credentials_policy: "the network controller",
    openshift_hcp_cluster_csi_drivers_ebs_cloud_credentials_policy: "the EBS driver",
    openshift_hcp_control_plane_operator_credentials_policy: "the control plane",
    openshift_hcp_image_registry_installer_cloud_credentials_policy: "the image registry",
    openshift_hcp_ingress_operator_cloud_credentials_policy: "ingress",
    openshift_hcp_kms_provider_credentials_policy: "the encryption of etcd",
    openshift_hcp_kube_controller_manager_credentials_policy: "the controller manager",
  },
  {
    sts_hcp_installer_permission_policy: "the installer",
    sts_hcp_instance_worker_permission_policy: "worker nodes",
    sts_hcp_support_permission_policy: "support",
  },
);
