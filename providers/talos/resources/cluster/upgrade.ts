// Upgrades Kubernetes in the order of `talosctl upgrade-k8s`. Each step looks at what is there first, so an upgrade
// that was cut short goes on from where it stopped.
import { messageOf, ProviderError } from "terrasmith";
import { joinHostPort } from "../../../shared/net/ipv6.js";
import { parseEndpoint } from "../../api/endpoint.js";
import { NotYet } from "../../api/failures.js";
import { prePull } from "../../api/installer.js";
import { Kubernetes } from "../../api/kubernetes/client.js";
import { applyManifest, readManifests, readProxy } from "../../api/kubernetes/manifests.js";
import { minorOf } from "../../api/versions.js";
import { KUBERNETES_RANGES } from "../../common/machine-config/check/versions.js";
import { PARTS, type Part, versionOf } from "../../common/machine-config/kubernetes-images.js";
import { assertNoSkippedMinor } from "../../common/node/kubernetes-version.js";
import { fetchKubeconfig } from "../../common/node-session.js";
import { assertNoFailure } from "../../common/rollout/turn.js";
import type { Work } from "../../common/rollout/work.js";
import { ClusterNode } from "./cluster-node.js";

const path = "kubernetes_version";

/** Refuses a version that is more than one minor above any that runs, or a minor below. */
export function assertUpgradePath(running: readonly string[], version: string): void {
  const newer = running.find((from) => minorOf(from) > minorOf(version));
  if (newer)
    throw new ProviderError(
      `Kubernetes cannot go back from ${newer} to ${version}.\nSet the version that the cluster runs.`,
      { path },
    );
  for (const from of running) assertNoSkippedMinor(from, version, path);
}

export async function upgradeKubernetes(
  work: Work,
  version: string,
  { isImported }: { isImported: boolean },
): Promise<void> {
  const { rollout, task, context, until } = work;
  await context.untimed(rollout.turn(task, context.signal));
  assertNoFailure(work);
  const kubernetes = await connect(work);
  const listed = await until("Kubernetes to list its nodes", () => kubernetes.nodes());
  listed.sort((left, right) => Number(right.controlPlane) - Number(left.controlPlane));
  const nodes: ClusterNode[] = [];
  for (const node of listed) nodes.push(await ClusterNode.open(work, kubernetes, node));
  const steps = PARTS.flatMap((part) =>
    nodes.filter((node) => node.has(part)).map((node) => ({ part, node })),
  );
  if (isImported && steps.every(({ part, node }) => versionOf(node.imageOf(part)) === version)) return;

  check(nodes, steps, version);
  for (const { part, node } of steps) {
    if (part === "kube-proxy" || versionOf(node.imageOf(part)) === version) continue;
    const image = node.imageAt(part, version);
    await until(`node ${node.name} to pull ${image}`, () =>
      prePull(node.client, image, part === "kubelet" ? "system" : "pods"),
    );
  }

  const done = new Map<Part, string[]>();
  task.isTouched = true;
  try {
    for (const { part, node } of steps) {
      context.log.info(`Upgrading ${part} on ${node.name} to ${version}`);
      await node.upgrade(part, version);
      done.set(part, [...(done.get(part) ?? []), node.name]);
    }
    await syncManifests(work, kubernetes, nodes);
  } catch (error) {
    const report = [...done].map(([part, names]) => `${part} on ${names.join(", ")}`).join("; ") || "nothing";
    throw new Error(
      `${messageOf(error)}\nAt ${version} so far: ${report}. The next apply goes on from there.`,
    );
  }
  task.isTouched = false;
}

/** The cluster's endpoint may be private. siderolabs/talos always goes to the Talos endpoint, so that is tried too. */
async function connect(work: Work): Promise<Kubernetes> {
  const kubeconfig = await fetchKubeconfig(work, work.context);
  const { host = "", port } = parseEndpoint(work.access.endpoint) ?? {};
  const servers = [
    kubeconfig.server,
    ...(port === undefined ? [`https://${joinHostPort({ host, port: 6443 })}`] : []),
  ];
  const candidates = servers.map((server) =>
    Kubernetes.asIssued({ ...kubeconfig, server }, work.context.signal),
  );
  work.opened.push(...candidates);
  return work.until(`the Kubernetes API at ${kubeconfig.server}`, async () => {
    const causes: string[] = [];
    for (const candidate of candidates) {
      if (
        await candidate.assertReady().then(
          () => true,
          (error: unknown) => !causes.push(messageOf(error)),
        )
      )
        return candidate;
    }
    throw new NotYet(causes.join("\n"));
  });
}

function check(
  nodes: readonly ClusterNode[],
  steps: readonly { part: Part; node: ClusterNode }[],
  version: string,
): void {
  // A kubelet may lag further behind, and catches up in one step.
  const ofControlPlane = steps.filter(({ part }) => part !== "kubelet" && part !== "kube-proxy");
  assertUpgradePath(
    ofControlPlane.flatMap(({ part, node }) => versionOf(node.imageOf(part)) ?? node.kubeletVersion ?? []),
    version,
  );
  for (const { name, talos } of nodes) {
    const [oldest = 0, newest = Number.POSITIVE_INFINITY] = KUBERNETES_RANGES[minorOf(talos)] ?? [];
    if (minorOf(version) >= oldest && minorOf(version) <= newest) continue;
    throw new ProviderError(
      `Node ${name} has Talos ${talos}, which runs Kubernetes 1.${oldest} to 1.${newest}, and not ${version}.\n` +
        "Nothing was changed. Upgrade Talos first: give this resource a depends_on of the machines.",
      { path },
    );
  }
}

async function syncManifests(
  { until }: Work,
  kubernetes: Kubernetes,
  nodes: readonly ClusterNode[],
): Promise<void> {
  const source = nodes.find((node) => node.has("kube-apiserver"));
  if (!source) throw new Error("Kubernetes lists no control plane node.");
  const inventory = nodes.every(({ talos }) => minorOf(talos) >= 13);
  for (const object of await until(`the manifests of node ${source.name}`, () =>
    readManifests(source.client),
  )) {
    await until("Kubernetes to take Talos's manifests", () =>
      applyManifest(kubernetes, object, { inventory }),
    );
  }
  await until(
    "kube-proxy to be replaced on every node",
    async () =>
      (await readProxy(kubernetes)).isCurrent ||
      Promise.reject(new NotYet("Some nodes still run the old one.")),
  );
}
