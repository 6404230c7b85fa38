import { type Plan, t } from "terrasmith";
import type { RegistryAccess } from "../api/registries.js";
import { plannedLinkedId, refreshedIds } from "../common/named.js";
import {
  createRegistry,
  registryClaim,
  registryMembers,
  registryNamed,
  removeRegistry,
  trimmed,
  updateRegistry,
} from "../common/registries.js";
import { prodvana } from "../provider.js";

const schema = {
  ...registryMembers,
  region: trimmed.keepIfOmitted().describe("The AWS region, such as `us-east-1`."),
  credentials_auth: t
    .object({
      access_key_id: trimmed.describe("The key's ID."),
      secret_access_key: trimmed.sensitive().describe("Its secret."),
    })
    .unreadable()
    .describe("An AWS access key that may read the registry."),
};

export const ecrRegistry = prodvana.resource("ecr_registry", {
  description: "An Amazon ECR registry from which Prodvana learns of new images.",
  schema,
  identity: ["name"],
  claim: registryClaim,

  plan: ({ state }) => ({ linked_id: plannedLinkedId(state) }),

  create: (context) => createRegistry("ECR", accessOf(context.plan), context),
  async read(context) {
    const { state } = context;
    const found = await registryNamed("ECR", state.name, context).find();
    return found && { ...refreshedIds(state, found.id), region: found.ecr?.region || undefined };
  },
  update: (context) => updateRegistry("ECR", accessOf(context.plan), context),
  delete: (context) => removeRegistry("ECR", context),
});

function accessOf({ region, credentials_auth: key }: Plan<typeof schema>): RegistryAccess {
  return { ecr: { region, accessKey: key.access_key_id, secretKey: key.secret_access_key } };
}
