import { sameJson, t, url } from "terrasmith";
import { parseObject } from "../../api/json-file.js";
import { locationSchema } from "../../common/cluster-location.js";
import { dnsLabel, projectId, trimmed } from "../../common/names.js";
import { ownerMark } from "../../common/owner-mark.js";

function serviceAccountKey(text: string): string | undefined {
  if (parseObject(text)) return undefined;
  if (text.startsWith("{")) {
    return "is not valid JSON. Use the key's file unedited: a line break in private_key, a comment or a stray comma spoils it";
  }
  return parseObject(Buffer.from(text, "base64").toString())
    ? "must be the key's JSON, not base64 of it: wrap it in base64decode()"
    : 'must be the JSON of a service account key, as in file("key.json")';
}

export const agentSchema = {
  id: t.string().computed().stable().describe("`project/cluster_name/namespace`."),
  project: t
    .string()
    .replace()
    .check(projectId)
    .describe("The Google Cloud project that holds the membership."),
  cluster_name: t
    .string()
    .replace()
    .check(dnsLabel)
    .describe("The name of the cluster's membership in the Hub."),
  namespace: t
    .string()
    .default("gke-connect")
    .replace()
    .check(dnsLabel)
    .describe("The namespace to install into."),
  description: t.string().optional().local().describe("A note, which is kept only in state."),
  ...locationSchema,
  gcp_sa_key: trimmed
    .optional()
    .sensitive()
    .equals(sameJson)
    .check(serviceAccountKey)
    .describe(
      "The JSON key of the service account that the agent connects as. A change rotates it in place.",
    ),
  gcp_sa_key_wo: trimmed
    .optional()
    .sensitive()
    .writeOnly()
    .check(serviceAccountKey)
    .describe("The same key, kept out of plans and state."),
  gcp_sa_key_wo_version: t.integer().optional().describe("Change this number to rotate `gcp_sa_key_wo`."),
  version: trimmed
    .default("")
    .describe(
      "The version to install. By default, the Hub's choice. Google may upgrade the agent afterwards.",
    ),
  is_upgrade: t
    .boolean()
    .default(false)
    .describe("Keeps the proxy and image pull Secrets that the cluster already has, whatever is configured."),
  proxy: trimmed
    .default("")
    .redact()
    .check((text) => (text === "" ? undefined : url().test(text)))
    .describe("The URL of an HTTP or HTTPS proxy through which the agent reaches Google."),
  registry: trimmed
    .default("")
    .describe("The registry of the agent's image. By default, `gcr.io/gkeconnect`."),
  image_pull_secret_content: trimmed
    .default("")
    .sensitive()
    .describe("The image pull secret for `registry`."),
  wait_until_available: t
    .boolean()
    .optional()
    .local()
    .describe(
      "Whether an install or upgrade waits until the agent's Deployment is available. Off by default.",
    ),
  cluster_uid: t
    .string()
    .computed()
    .nullable()
    .stable()
    .describe("The UID of the `kube-system` namespace of the cluster that the agent was installed into."),
  owner_mark: ownerMark,
  status: t.string().computed().stable().describe("`installed`, or else what the next apply will repair."),
};

export type AgentSchema = typeof agentSchema;
