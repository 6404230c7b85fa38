import { alsoRequires, isUnknown, type Plan, ProviderError, t, url } from "terrasmith";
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

const type = "DOCKER_REGISTRY";

const schema = {
  ...registryMembers,
  url: trimmed.check(url()).describe("The registry's address, such as `https://index.docker.io`."),
  username: trimmed
    .optional()
    .unreadable()
    .describe("The user that Prodvana signs in as. Needed unless `public` is true."),
  password: trimmed.optional().sensitive().unreadable().describe("That user's password or token."),
  public: t
    .boolean()
    .default(false)
    .unreadable()
    .describe("Whether the registry is read without signing in."),
};

export const containerRegistry = prodvana.resource("container_registry", {
  description:
    "A container registry from which Prodvana learns of new images. For Amazon ECR, see `prodvana_ecr_registry`.",
  schema,
  checks: [alsoRequires("username", "password"), alsoRequires("password", "username")],
  identity: ["name"],
  claim: registryClaim,

  validate({ config: { public: isPublic = false, username } }) {
    if (isUnknown(isPublic) || isUnknown(username) || isPublic === (username === undefined)) return;
    const problem = isPublic ? "cannot be set when" : "are needed unless";
    throw new ProviderError(`username and password ${problem} public is true.`, { path: "username" });
  },
  plan: ({ state }) => ({ linked_id: plannedLinkedId(state) }),

  create: (context) => createRegistry(type, accessOf(context.plan), context),
  async read(context) {
    const { state } = context;
    const found = await registryNamed(type, state.name, context).find();
    return found && { ...refreshedIds(state, found.id), url: found.url };
  },
  update: (context) => updateRegistry(type, accessOf(context.plan), context),
  delete: (context) => removeRegistry(type, context),
});

function accessOf({ url, username, password = "" }: Plan<typeof schema>): RegistryAccess {
  return { url, login: username ? { username, secret: password } : undefined };
}
