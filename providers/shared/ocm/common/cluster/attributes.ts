// The attributes that both clusters of `ocm`, and `rhcs_cluster`, share.
// A reply may leave out any field. Most are kept then, since a null would have the cluster replaced.
import { atLeast, between, cidr, matches, maxLength, t } from "terrasmith";
import { dnsLabel, identifier } from "../names.js";
import { sameMembers } from "../spelling.js";
import type { proxy } from "./proxy.js";

const identifiers = t.list(identifier).equals(sameMembers).optional().computed().nullable().keepIfOmitted();

const range = t.string().optional().computed().nullable().keepIfOmitted().check(cidr());

// A proxy's URL may hold a password.
const proxyUrl = t.string().redact();

/** What OCM fixes for every kind of cluster. Each type says whether a change replaces it or is refused. */
export const placement = {
  name: t.string().keepIfOmitted().check(dnsLabel, maxLength(54)).describe("Name of the cluster."),
  cloud_region: identifier.keepIfOmitted().describe("Cloud region, such as `us-east-1`."),
  machine_cidr: range.describe("Address range of the nodes."),
  service_cidr: range.describe("Address range of the services."),
  pod_cidr: range.describe("Address range of the pods."),
  host_prefix: t
    .integer()
    .optional()
    .computed()
    .nullable()

    .keepIfOmitted()
    .check(between(1, 128))
    .describe("Prefix length of each node's share of `pod_cidr`."),
};

export const clusterAttributes = {
  id: t.string().computed().stable().describe("Unique identifier of the cluster."),
  name: placement.name.replace(),
  cloud_region: placement.cloud_region.replace(),
  multi_az: t
    .boolean()
    .optional()
    .computed()
    .replace()
    .keepIfOmitted(false)
    .describe("Spreads the cluster over several availability zones."),
  availability_zones: identifiers
    .stable()
    .describe(
      "Availability zones of the nodes. If unset or empty, OCM chooses. A change to others replaces the cluster.",
    ),
  compute_nodes: t
    .integer()
    .optional()
    .computed()
    .stable()
    .keepIfOmitted(0)
    .check(atLeast(0))
    .describe("Number of compute nodes. Reads as 0 while the cluster autoscales."),
  compute_machine_type: identifier
    .optional()
    .computed()
    .stable()
    .keepIfOmitted("")
    .describe(
      "Machine type of the compute nodes, such as `r5.xlarge`. " +
        "A change to another replaces the cluster.",
    ),
  aws_account_id: identifier
    .optional()
    .keepIfOmitted()
    .describe("The AWS account. A change to another replaces the cluster."),
  aws_subnet_ids: identifiers.replace().describe("Subnets of an existing VPC to install into."),
  aws_private_link: t
    .boolean()
    .optional()
    .computed()
    .nullable()
    .stable()
    .keepIfOmitted()
    .describe("Makes the API reachable only through AWS PrivateLink. A change replaces the cluster."),
  machine_cidr: placement.machine_cidr.replace(),
  service_cidr: placement.service_cidr.replace(),
  pod_cidr: placement.pod_cidr.replace(),
  host_prefix: placement.host_prefix.replace(),
  proxy: t
    .object({
      http_proxy: proxyUrl.describe('URL of the proxy for HTTP, or `""` for none.'),
      https_proxy: proxyUrl.describe('URL of the proxy for HTTPS, or `""` for none.'),
      no_proxy: t
        .string()
        .optional()
        .describe("Domains and address ranges to reach directly, joined by commas."),
    })
    .optional()
    .describe("The cluster-wide proxy. It needs `aws_subnet_ids`."),
  properties: t
    .map(t.string())
    .optional()
    .computed()
    .stable()
    .describe("Properties to manage. Those that other clients set are left alone."),
  all_properties: t.map(t.string()).computed().describe("Every property of the cluster, whoever set it."),
  version: identifier
    .optional()
    .computed()
    .nullable()
    .stable()
    .keepIfOmitted()
    .describe(
      "OpenShift version, such as `openshift-v4.15.9`. Raising it upgrades the cluster in place. " +
        "A downgrade is refused, and an upgrade made elsewhere is kept.",
    ),
  upgrade_acknowledgements_for: t
    .string()
    .optional()
    .local()
    .check(matches(/^\d+\.\d+$/, 'a minor version such as "4.16"'))
    .describe(
      "Agrees to the notices that OCM raises before an upgrade to this minor version, such as `4.16`.",
    ),
  delete_protection: t
    .boolean()
    .optional()
    .computed()
    .stable()
    .keepIfOmitted(false)
    .describe("Makes OCM refuse to delete the cluster. When unset, it is left as it is."),
  api_url: t.string().computed().stable().describe("URL of the API server. Empty until late in the install."),
  console_url: t
    .string()
    .computed()
    .stable()
    .describe("URL of the console. Empty until late in the install."),
  state: t.string().computed().describe("State of the cluster, such as `installing` or `ready`."),
  wait: t
    .boolean()
    .optional()
    .local()
    .describe("Whether to wait until the cluster is installed, upgraded or uninstalled. True by default."),
};

/** What the handlers take. `rhcs` has a wider `proxy`. */
export type ClusterAttributes = Omit<typeof clusterAttributes, "proxy"> & { proxy: typeof proxy };

/** Names are unique in an organisation, and a new cluster has no id yet. */
export const clusterClaim = ({ name }: { name: string }): string => `cluster ${name}`;

export const clusterTimeouts = { create: "2h", read: "5m", update: "6h", delete: "2h" };
