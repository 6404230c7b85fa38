import { path, shape } from "terrasmith/http";
import type { RequestContext } from "./connection.js";
import { isRefused } from "./errors.js";
import { list } from "./requests.js";
import { id, text, unread } from "./shapes.js";

/** Something with upgrade policies of its own: a cluster, a hosted control plane or a node pool. */
export interface Upgradable {
  /** Such as `cluster 2a5k`, for messages. */
  readonly name: string;
  /** Gates are agreed to for the whole cluster. */
  readonly cluster: string;
  readonly policies: string;
  readonly type: "OSD" | "ControlPlane" | "NodePool";
}

/** A cluster whose control plane and nodes are upgraded together. */
export function wholeCluster(cluster: string): Upgradable {
  const policies = path`/clusters/${cluster}/upgrade_policies`;
  return { name: `cluster ${cluster}`, cluster, policies, type: "OSD" };
}

/** The control plane of a hosted cluster. */
export function controlPlane(cluster: string): Upgradable {
  const policies = path`/clusters/${cluster}/control_plane/upgrade_policies`;
  return { name: `cluster ${cluster}`, cluster, policies, type: "ControlPlane" };
}

/** A pool of a hosted cluster. */
export function nodePool(cluster: string, pool: string): Upgradable {
  const policies = path`/clusters/${cluster}/node_pools/${pool}/upgrade_policies`;
  return { name: `machine pool "${pool}"`, cluster, policies, type: "NodePool" };
}

export interface Upgrade {
  readonly id: string;
  readonly release: string;
  /** Whether it is one run of a schedule that recurs. Removing it would remove that schedule. */
  readonly recurs: boolean;
  /** Whether it is set for later than a new one would be. */
  readonly isFarOff: boolean;
  /** Such as `scheduled`, `started` or `failed`. */
  readonly state: string;
  readonly description: string;
}

/** Something that must be agreed to before an upgrade. */
export interface Gate {
  readonly id: string;
  readonly description: string;
  /** Such a gate is about IAM roles, and Red Hat's clients agree to it without asking. */
  readonly stsOnly: boolean;
}

const policyShape = shape.object({
  id,
  release: text.at("version"),
  schedule_type: text,
  upgrade_type: shape.string().optional(),
  next_run: text,
});

const stateShape = shape.object({ state: shape.string().default("pending").at("value"), description: text });

const gateShape = shape.object({
  id,
  description: text,
  warning_message: text,
  documentation_url: text,
  stsOnly: shape.boolean().default(false).at("sts_only"),
});

/** The service wants some minutes' notice. Its own CLI gives ten. */
const notice = 10 * 60_000;

export const hasStopped = ({ state }: Upgrade): boolean => state === "failed" || state === "cancelled";

/** Whether it can no longer be cancelled. */
export const hasStarted = ({ state }: Upgrade): boolean =>
  ["started", "delayed", "completed"].includes(state);

async function getProgress(
  { client }: RequestContext,
  subject: Upgradable,
  id: string,
): Promise<Pick<Upgrade, "state" | "description"> | undefined> {
  const policy = subject.policies + path`/${id}`;
  return subject.type === "OSD"
    ? client.find(`${policy}/state`, { shape: stateShape })
    : (await client.find(policy, { shape: shape.object({ state: stateShape.optional() }) }))?.state;
}

/** The upgrades of OpenShift itself. A recurring schedule counts only once it has started one. */
export async function listUpgrades(context: RequestContext, subject: Upgradable): Promise<Upgrade[]> {
  const upgrades: Upgrade[] = [];
  for (const policy of await list(context, subject.policies, policyShape)) {
    const { id, release, schedule_type, upgrade_type = subject.type, next_run } = policy;
    if (upgrade_type !== subject.type) continue;
    const recurs = schedule_type === "automatic";
    const isFarOff = Date.parse(next_run) > Date.now() + notice;
    const { state = "pending", description = "" } = (await getProgress(context, subject, id)) ?? {};
    upgrades.push({ id, release, recurs, isFarOff, state, description });
  }
  return upgrades.filter((upgrade) => !upgrade.recurs || (upgrade.release && hasStarted(upgrade)));
}

function policyFor({ type }: Upgradable, release: string): object {
  return {
    kind: type === "OSD" ? "UpgradePolicy" : `${type}UpgradePolicy`,
    schedule_type: "manual",
    upgrade_type: type,
    version: release,
    next_run: new Date(Date.now() + notice).toISOString(),
  };
}

export async function scheduleUpgrade(
  context: RequestContext,
  subject: Upgradable,
  release: string,
): Promise<void> {
  await context.client.post(subject.policies, policyFor(subject, release), {
    ...unread,
    findCreated: async () =>
      (await listUpgrades(context, subject)).find((upgrade) => upgrade.release === release),
  });
}

export async function removeUpgrade(
  { client }: RequestContext,
  subject: Upgradable,
  id: string,
): Promise<void> {
  await client.delete(subject.policies + path`/${id}`, unread);
}

/** The gates that stand before an upgrade. OCM names them only in refusing one, so a dry run is asked for. */
export async function listMissingGates(
  { client }: RequestContext,
  subject: Upgradable,
  release: string,
): Promise<Gate[]> {
  try {
    const options = { ...unread, query: { dryRun: true }, idempotent: true };
    await client.post(subject.policies, policyFor(subject, release), options);
    return [];
  } catch (error) {
    const gates = gatesIn(error);
    if (gates.length === 0) throw error;
    return gates;
  }
}

function gatesIn(error: unknown): Gate[] {
  if (!isRefused(error)) return [];
  try {
    const { details } = shape.object({ details: shape.list(gateShape) }).read(error.reply?.json);
    return details.map(({ id, stsOnly, ...texts }) => ({
      id,
      stsOnly,
      description: Object.values(texts).filter(Boolean).join(" "),
    }));
  } catch {
    // Other refusals have details of other kinds, or none.
    return [];
  }
}

export async function agreeToGate({ client }: RequestContext, cluster: string, id: string): Promise<void> {
  const body = { kind: "VersionGateAgreement", version_gate: { kind: "VersionGate", id } };
  await client.post(path`/clusters/${cluster}/gate_agreements`, body, unread);
}
