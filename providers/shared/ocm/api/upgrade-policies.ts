import { path, shape } from "terrasmith/http";
import type { RequestContext } from "./connection.js";
import { isRefused } from "./errors.js";
import { list } from "./requests.js";
import { id, text, unread } from "./shapes.js";

export interface Upgrade {
  readonly id: string;
  readonly release: string;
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
  upgrade_type: shape.string().default("OSD"),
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

/** The upgrades to a given release. Those that recur on a schedule are left out. */
export async function listUpgrades(context: RequestContext, cluster: string): Promise<Upgrade[]> {
  const policies = await list(context, path`/clusters/${cluster}/upgrade_policies`, policyShape);
  return Promise.all(
    policies
      .filter(({ schedule_type, upgrade_type }) => schedule_type !== "automatic" && upgrade_type === "OSD")
      .map(async ({ id, release }) => {
        const target = path`/clusters/${cluster}/upgrade_policies/${id}/state`;
        const progress = await context.client.find(target, { shape: stateShape });
        return { id, release, state: "pending", description: "", ...progress };
      }),
  );
}

export async function scheduleUpgrade(
  context: RequestContext,
  cluster: string,
  release: string,
): Promise<void> {
  const body = {
    kind: "UpgradePolicy",
    schedule_type: "manual",
    upgrade_type: "OSD",
    version: release,
    next_run: new Date(Date.now() + notice).toISOString(),
  };
  await context.client.post(path`/clusters/${cluster}/upgrade_policies`, body, {
    ...unread,
    findCreated: async () =>
      (await listUpgrades(context, cluster)).find((upgrade) => upgrade.release === release),
  });
}

export async function removeUpgrade({ client }: RequestContext, cluster: string, id: string): Promise<void> {
  await client.delete(path`/clusters/${cluster}/upgrade_policies/${id}`, unread);
}

/** The gates over which `scheduleUpgrade` was refused. */
export function missingGates(error: unknown): Gate[] {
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
