import type { Config, Context, Draft } from "terrasmith";
import {
  accessSchema,
  checkPemCredentials,
  fetchKubeconfig,
  type KubeconfigAttributes,
  kubeconfigAttributes,
  kubeconfigSchema,
  pemCredentials,
} from "../common/kubeconfig-schema.js";
import { withNode } from "../common/node-session.js";
import { talos } from "../provider.js";

const schema = { ...accessSchema, ...kubeconfigSchema };

function validate({ config }: { config: Draft<typeof schema> }): void {
  checkPemCredentials(config, { forUse: false });
}

function issue(context: Context & { config: Config<typeof schema> }): Promise<KubeconfigAttributes> {
  const { config } = context;
  return withNode({ ...config, credentials: pemCredentials(config) }, context, async (session) =>
    kubeconfigAttributes(await fetchKubeconfig(session, context)),
  );
}

export const kubeconfig = talos.dataSource("kubeconfig", {
  description:
    "An administrator's kubeconfig from a control plane node. The node issues a new key on every read, " +
    "and the key is stored in state.",
  schema,
  timeouts: { read: "10m" },
  validate,
  read: issue,
});

export const ephemeralKubeconfig = talos.ephemeral("kubeconfig", {
  description: "An administrator's kubeconfig from a control plane node, which no plan or state file holds.",
  schema,
  timeouts: { open: "10m" },
  validate,
  open: issue,
});
