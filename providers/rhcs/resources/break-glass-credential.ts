import { duration, matches, ProviderError, parseDuration, t } from "terrasmith";
import { shape } from "terrasmith/http";
import { requireCluster } from "../../shared/ocm/api/clusters.js";
import { id, text } from "../../shared/ocm/api/shapes.js";
import { polling } from "../../shared/ocm/common/waits.js";
import { Collection } from "../api/collection.js";
import { timestamp } from "../api/timestamp.js";
import { addChild, assertHosted, chosenId, cluster } from "../common/children.js";
import { rhcs } from "../provider.js";

const credentials = new Collection(
  "BreakGlassCredential",
  "break_glass_credentials",
  shape.object({
    id,
    username: text,
    status: text,
    kubeconfig: text,
    expiration_timestamp: timestamp,
    revocation_timestamp: timestamp,
  }),
);

const [minute, day] = [60_000, 86_400_000];

function lifetime(text: string): string | undefined {
  if (text === "") return undefined;
  const isInRange = (time: number): boolean => time >= 10 * minute && time <= day;
  return duration().test(text) ?? (isInRange(parseDuration(text)) ? undefined : "must be from 10m to 24h");
}

const reported = t.string().computed().stable();

export const breakGlassCredential = rhcs.resource("break_glass_credential", {
  description:
    "A short-lived administrator's kubeconfig for a hosted cluster with external authentication. " +
    "OCM can revoke only all of a cluster's credentials at once, so a destroy leaves this one to expire.",
  subcategory: "Access",
  schema: {
    cluster,
    id: chosenId,
    username: t
      .string()
      .optional()
      .computed()
      .immutable()
      .check(matches(/^[a-zA-Z0-9.-]{0,35}$/, "at most 35 letters, digits, dots and hyphens"))
      .describe("The user's name in the cluster's audit log."),
    expiration_duration: t
      .string()
      .optional()
      .unreadable()
      .immutable()
      .check(lifetime)
      .describe("How long it lasts, from `10m` to `24h`, which is OCM's default."),
    expiration_timestamp: reported.nullable().describe("When it expires."),
    revocation_timestamp: reported.nullable().describe("When it was revoked."),
    status: reported.describe("Such as `issued`, `expired` or `revoked`."),
    kubeconfig: reported
      .redact()
      .describe("The kubeconfig. As in the origin it is not marked sensitive, so wrap it in `sensitive()`."),
  },
  identity: ["cluster", "id"],
  timeouts: { create: "10m" },

  async create(context) {
    const { cluster, expiration_duration: lasts } = context.plan;
    const parent = await requireCluster(context, cluster);
    assertHosted(parent, "break-glass credentials");
    if (!parent.external_auth) {
      const advice =
        "Only one that was created with external_auth_providers_enabled has break-glass credentials.";
      throw new ProviderError(`Cluster ${cluster} has no external authentication. ${advice}`, {
        path: "cluster",
      });
    }
    // Only a name tells after a lost reply which one was made.
    const username = context.plan.username || `terraform-${crypto.randomUUID().slice(0, 8)}`;
    const end = lasts ? new Date(Date.now() + parseDuration(lasts)) : undefined;
    const { id } = await addChild(context, credentials, {
      what: `A break-glass credential for "${username}"`,
      cluster,
      fields: { username, expiration_timestamp: timestamp.read(end?.toISOString()) },
      isRival: (other) => other.username === username && ["created", "issued"].includes(other.status),
    });
    context.checkpoint({ cluster, id });
    return context.waitFor(
      `break-glass credential ${id} to be issued`,
      async ({ notYet }) => {
        const now = await credentials.get(context, { cluster, id });
        if (now.kubeconfig) return now;
        const status = `Break-glass credential ${id} is in state "${now.status}".`;
        if (["created", "issued"].includes(now.status)) return notYet(status);
        throw new Error(status);
      },
      polling,
    );
  },
  read: (context) => credentials.find(context, context.state),
  delete({ state, warn }) {
    if (state.status === "expired" || state.status === "revoked") return;
    warn(
      `Break-glass credential ${state.id} left the state, but works until it expires.\n` +
        "To end it sooner, revoke all of the cluster's credentials with `rosa revoke break-glass-credentials`.",
    );
  },
});
