import { booleanAt, listAt, stringAt } from "../../shared/http/json.js";
import type { RequestContext } from "./connection.js";
import { isRefused } from "./errors.js";
import { createOnce, get, idOf, list, path, remove, send } from "./requests.js";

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

/** The service wants some minutes' notice. Its own CLI gives ten. */
const notice = 10 * 60_000;

export const hasStopped = ({ state }: Upgrade): boolean => state === "failed" || state === "cancelled";

/** The upgrades to a given release. Those that recur on a schedule are left out. */
export async function listUpgrades(context: RequestContext, cluster: string): Promise<Upgrade[]> {
  const policies = (await list(context, path`/clusters/${cluster}/upgrade_policies`)).filter(
    (policy) =>
      stringAt(policy, "schedule_type") !== "automatic" &&
      (stringAt(policy, "upgrade_type") ?? "OSD") === "OSD",
  );
  return Promise.all(
    policies.map(async (policy) => {
      const id = idOf(policy);
      const state = await get(context, path`/clusters/${cluster}/upgrade_policies/${id}/state`);
      return {
        id,
        release: stringAt(policy, "version") ?? "",
        state: stringAt(state, "value") ?? "pending",
        description: stringAt(state, "description") ?? "",
      };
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
  await createOnce(
    context,
    () => send(context, { method: "POST", path: path`/clusters/${cluster}/upgrade_policies`, body }),
    async () => (await listUpgrades(context, cluster)).find((upgrade) => upgrade.release === release),
  );
}

export function removeUpgrade(context: RequestContext, cluster: string, id: string): Promise<void> {
  return remove(context, path`/clusters/${cluster}/upgrade_policies/${id}`);
}

/** The gates over which `scheduleUpgrade` was refused. */
export function missingGates(error: unknown): Gate[] {
  return listAt(isRefused(error) ? error.refusal?.details : undefined).flatMap((gate) => {
    const id = stringAt(gate, "id");
    const texts = ["description", "warning_message", "documentation_url"].map((key) => stringAt(gate, key));
    return id
      ? { id, description: texts.filter(Boolean).join(" "), stsOnly: booleanAt(gate, "sts_only") ?? false }
      : [];
  });
}

export async function agreeToGate(context: RequestContext, cluster: string, id: string): Promise<void> {
  const body = { kind: "VersionGateAgreement", version_gate: { kind: "VersionGate", id } };
  await send(context, { method: "POST", path: path`/clusters/${cluster}/gate_agreements`, body });
}
