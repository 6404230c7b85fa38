// What the service says of the roles and policies that a cluster needs. The policies here grant nothing.
import { page, type Routes } from "./router.js";

/** By namespace, then the name of the credentials. */
const shared = [
  ["openshift-ingress-operator", "cloud-credentials"],
  ["openshift-image-registry", "installer-cloud-credentials"],
  ["openshift-cluster-csi-drivers", "ebs-cloud-credentials"],
  ["openshift-cloud-network-config-controller", "cloud-credentials"],
];
const classic = [
  ["openshift-machine-api", "aws-cloud-credentials"],
  ["openshift-cloud-credential-operator", "cloud-credential-operator-iam-ro-creds"],
];
const hosted = [
  "kube-controller-manager",
  "capa-controller-manager",
  "control-plane-operator",
  "kms-provider",
];

const snake = (parts: string[]): string => parts.join("_").replace("openshift-", "").replaceAll("-", "_");

const policyIds = [
  ...[...shared, ...classic].map((operator) => `openshift_${snake(operator)}_policy`),
  ...shared.map((operator) => `openshift_hcp_${snake(operator)}_policy`),
  ...hosted.map((name) => `openshift_hcp_${snake([name])}_credentials_policy`),
  ...["installer", "support", "instance_worker"]
    .flatMap((role) => [role, `hcp_${role}`])
    .map((role) => `sts_${role}_permission_policy`),
  ...["instance_controlplane", "ocm", "ocm_admin", "ocm_no_console"].map(
    (role) => `sts_${role}_permission_policy`,
  ),
  "shared_vpc_openshift_ingress_operator_cloud_credentials_policy",
  "sts_ocm_trust_policy",
  "sts_support_trust_policy",
];

function policy(id: string): unknown {
  const scope = id.endsWith("trust_policy")
    ? { Principal: { AWS: ["arn:aws:iam::111122223333:role/simulated"] } }
    : { Resource: "*" };
  const Statement = [{ Sid: id.replaceAll("_", ""), Effect: "Deny", Action: "*", ...scope }];
  const arn = id.includes("hcp") ? `arn:aws:iam::aws:policy/service-role/${id}` : "";
  return { id, arn, details: JSON.stringify({ Version: "2012-10-17", Statement }) };
}

export const awsInquiryRoutes: Routes = {
  "GET /aws_inquiries/sts_policies": (request) => page(request, "STSPolicy", policyIds.map(policy)),
  "GET /aws_inquiries/sts_credential_requests": (request) => {
    const own =
      request.query.get("is_hypershift") === "true" ? hosted.map((name) => ["kube-system", name]) : classic;
    const requests = [...shared, ...own].map(([namespace = "", name = ""]) => ({
      name: snake([namespace, name]),
      operator: { namespace, name, service_accounts: [name] },
    }));
    return page(request, "STSCredentialRequest", requests);
  },
  "GET /trusted_ip_addresses": (request) =>
    page(
      request,
      "TrustedIp",
      [1, 2].map((host) => ({ kind: "TrustedIp", id: `192.0.2.${host}`, enabled: true })),
    ),
};
