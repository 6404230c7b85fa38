import {
  type Context,
  type CreateContext,
  isUnknown,
  known,
  type PlanContext,
  type ReadContext,
  type State,
  type UpdateContext,
} from "terrasmith";
import { parseEndpoint } from "../../api/endpoint.js";
import { NotYet } from "../../api/failures.js";
import { readConfigs } from "../../api/resources.js";
import { describeUnhealthy, etcdOf, isHealthy } from "../../api/services.js";
import { isOlder } from "../../api/versions.js";
import { bootstrapNode, warnOfOtherCluster } from "../../common/bootstrap.js";
import type { LazyClient } from "../../common/client.js";
import { decodeCredentials } from "../../common/client-configuration.js";
import { warnOfLostEtcd } from "../../common/lost-etcd.js";
import { imagesOf, versionOf } from "../../common/machine-config/kubernetes-images.js";
import { parseConfig } from "../../common/machine-config/patch.js";
import { accessOf, sameAddress, withoutScheme } from "../../common/node-address.js";
import { type Access, glanceAtNode } from "../../common/node-session.js";
import { workOnNode } from "../../common/rollout/work.js";
import type { schema } from "./schema.js";
import { assertUpgradePath, upgradeKubernetes } from "./upgrade.js";

type Schema = typeof schema;
type Stored = State<Schema>;
type Learned = Pick<Stored, "endpoint" | "control_plane_nodes">;

/** The versions of Kubernetes' parts on the node, oldest first, if it answers at once. */
async function glanceAtVersions(access: Access, context: Context): Promise<string[] | undefined> {
  const versions = await glanceAtNode("the version of Kubernetes", access, context, async ({ client }) => {
    const { active } = await readConfigs(client);
    return Object.values(imagesOf(active ? parseConfig(active) : [])).flatMap(
      (image) => versionOf(image) ?? [],
    );
  });
  return versions?.length
    ? [...new Set(versions)].sort((left, right) => (isOlder(left, right) ? -1 : 1))
    : undefined;
}

function warnOfOtherVersion(
  node: string,
  running: readonly string[] | undefined,
  expected: string,
  { warn }: Context,
): void {
  if (!running?.some((version) => version !== expected)) return;
  warn(
    `Node ${node} has Kubernetes ${running.join(" and ")}, and not ${expected}.\nOnly a change of kubernetes_version upgrades the cluster.`,
    { path: "kubernetes_version" },
  );
}

export async function create(context: CreateContext<Schema, LazyClient>): Promise<Learned & { id: string }> {
  const { plan } = context;
  const { node, endpoint = node, control_plane_nodes = [node] } = plan;
  const access = accessOf(plan);
  await bootstrapNode(access, context, async ({ client, until }) => {
    for (const listed of control_plane_nodes) {
      const other = sameAddress(listed, node)
        ? client
        : client.to(parseEndpoint(withoutScheme(listed))?.host);
      await until(`etcd and the kubelet on node ${listed}`, async () => {
        const services = await other.services();
        if (!etcdOf(services))
          throw new NotYet("It has no etcd yet. If it is a worker, take it out of control_plane_nodes.");
        const needed = services.filter(({ id }) => id === "etcd" || id === "kubelet");
        if (!needed.every(isHealthy)) throw new NotYet(describeUnhealthy(needed).trim());
      });
    }
  });
  warnOfOtherVersion(node, await glanceAtVersions(access, context), plan.kubernetes_version, context);
  return { id: node, endpoint, control_plane_nodes };
}

export async function read(context: ReadContext<Schema, unknown, never>): Promise<Stored> {
  const { state } = context;
  // An import has no credentials yet, and a refresh is given no write-only ones.
  if (state.client_configuration) {
    const access = accessOf(state);
    const [running] = await Promise.all([glanceAtVersions(access, context), warnOfLostEtcd(access, context)]);
    warnOfOtherVersion(state.node, running, state.kubernetes_version, context);
  }
  return state;
}

export async function previewUpgrade(state: Stored, context: PlanContext<Schema>): Promise<void> {
  const { config, warn } = context;
  const path = "kubernetes_version";
  if (state.client_configuration && known(config, "client_configuration") && config.client_configuration) {
    const { ca, paths } = decodeCredentials({ client_configuration: config.client_configuration });
    warnOfOtherCluster(decodeCredentials(state).ca, ca, [...paths.ca], warn);
  }
  const version = config.kubernetes_version;
  if (version === state.kubernetes_version) return;
  if (isUnknown(version))
    return warn("Kubernetes may be upgraded.\nIts version is not known until the apply.", { path });

  const isReachable = known(config, "node", "endpoint", "client_configuration", "client_configuration_wo");
  const found = isReachable ? await glanceAtVersions(accessOf(config), context) : undefined;
  // An import has no version.
  const running = found ?? [state.kubernetes_version].filter(Boolean);
  assertUpgradePath(running, version);
  if (!state.kubernetes_version && found?.every((one) => one === version)) return;
  const newer = running.findLast((one) => isOlder(version, one));
  const from = newer ?? running.find((one) => one !== version);
  warn(
    `Kubernetes will be ${newer ? "downgraded" : "upgraded"} ${from ? `from ${from} ` : ""}to ${version} on the cluster of node ${state.node}.\n` +
      "The API server, the controller manager, the scheduler and each kubelet restart one node at a time, and Talos's manifests are applied again. No node reboots.",
    { path },
  );
}

export async function update(context: UpdateContext<Schema, LazyClient>): Promise<Learned> {
  const { plan, state, changed } = context;
  const { node, endpoint = node, control_plane_nodes = [node] } = plan;
  if (changed("kubernetes_version")) {
    const isImported = !state.kubernetes_version;
    await workOnNode(accessOf(plan), { role: "cluster" }, context, (work) =>
      upgradeKubernetes(work, plan.kubernetes_version, { isImported }),
    );
  }
  return { endpoint, control_plane_nodes };
}
