import { type CreateContext, ProviderError, t } from "terrasmith";
import type { Target } from "../api/target.js";
import { lookAtStatus, readStatus, type Status } from "../api/vault/cli.js";
import { sendKeys } from "../api/vault/unseal.js";
import { watch } from "../api/watch.js";
import type { EnosClient } from "../common/client.js";
import { line, serviceTimeouts } from "../common/fields.js";
import { withLogs } from "../common/logs.js";
import { refreshOrKeep } from "../common/refresh.js";
import { staticId } from "../common/static-id.js";
import { checkTransport } from "../common/transport/plan.js";
import { transport } from "../common/transport/schema.js";
import { vaultAccess, vaultOf } from "../common/vault.js";
import { enos } from "../provider.js";

const schema = {
  id: staticId,
  ...vaultAccess,
  seal_type: line
    .normalize((type) => type.trim().toLowerCase())
    .optional()
    .describe("`shamir`, the default, or an automatic seal such as `awskms`, which is only waited for."),
  unseal_keys: t
    .list(line)
    .optional()
    .sensitive()
    .describe(
      "At least as many keys as the threshold, in hexadecimal or base64. Null with an automatic seal.",
    ),
  transport: transport.unreadable(),
  sealed: t
    .boolean()
    .computed()
    .nullable()
    .describe(
      "Whether the last refresh found Vault sealed, as after a restart. The next apply then unseals it.",
    ),
};

type Context = CreateContext<typeof schema, EnosClient>;

const isShamir = (type: unknown): boolean => !type || type === "shamir";

export const vaultUnseal = enos.resource("vault_unseal", {
  description:
    "Unseals a Vault server, or waits for it to unseal itself. It does so again if a refresh finds the server " +
    "sealed. Destroying it seals nothing.",
  version: 1,
  schema,
  timeouts: serviceTimeouts,

  async plan({ plan, state, client }) {
    if (!state) await checkTransport(plan, client);
    return state?.sealed && isShamir(state.seal_type) ? { sealed: false } : {};
  },
  create: apply,
  skipReadWhileUnknown: true,
  read: (context) =>
    refreshOrKeep(context, "seal status was", async (options) => {
      const { state, client } = context;
      const status = await client.targets.use(state.transport, (target) =>
        readStatus(target, vaultOf(state), options),
      );
      return { ...state, sealed: status.sealed };
    }),
  update: apply,
});

async function apply(context: Context): Promise<{ sealed: boolean }> {
  const { transport, unit_name } = context.plan;
  await withLogs(context, { transport, unit: unit_name || "vault" }, (target) => unseal(target, context));
  return { sealed: false };
}

async function unseal(target: Target, context: Context): Promise<void> {
  const { plan } = context;
  const vault = vaultOf(plan);
  const until = (what: string, isSo: (status: Status) => boolean): Promise<Status> =>
    watch(`Vault at ${vault.address} to be ${what}`, context, async (options) => {
      const status = await lookAtStatus(target, vault, options);
      if (!status || isSo(status)) return status;
      return options.notYet(
        status.initialized ? `Its ${status.type} seal is closed.` : "It is not initialised.",
      );
    });

  // A Raft node counts as initialised only when it has reached a leader that is unsealed.
  const status = await until("initialised", ({ initialized }) => initialized);
  if (plan.seal_type === "shamir" && !isShamir(status.type)) {
    throw new ProviderError(`Vault's seal is ${status.type}, and not shamir.`, { path: "seal_type" });
  }
  if (!status.sealed) return;
  if (isShamir(plan.seal_type) && isShamir(status.type)) {
    const keys = [...new Set(plan.unseal_keys?.filter(Boolean))];
    if (keys.length < status.threshold) {
      const message = `Vault needs ${status.threshold} different keys, and was given ${keys.length}.`;
      throw new ProviderError(message, { path: "unseal_keys" });
    }
    await sendKeys(target, vault, { status, keys }, context);
  }
  await until("unsealed", ({ sealed }) => !sealed);
}
