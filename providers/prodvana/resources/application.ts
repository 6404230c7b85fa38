import { t } from "terrasmith";
import {
  applicationAttributes,
  applicationLock,
  applicationMembers,
  applicationNamed,
  noCleanupMeaning,
} from "../common/applications.js";
import {
  confirmNamed,
  createNamed,
  linkedId,
  plannedLinkedId,
  refreshedIds,
  removeNamed,
  requireNamed,
} from "../common/named.js";
import { prodvana } from "../provider.js";

export const application = prodvana.resource("application", {
  description:
    "An application: a group of services and the release channels that they pass through. Destroying it deletes those too.",
  schema: {
    id: applicationMembers.id.stable(),
    linked_id: linkedId,
    name: applicationMembers.name.replace(),
    version: applicationMembers.version,
    description: t.string().optional().describe("What the application is for."),
    no_cleanup_on_delete: t.boolean().default(false).describe(noCleanupMeaning),
  },
  identity: ["name"],
  lock: ({ name }) => applicationLock(name),

  plan: ({ state }) => ({ linked_id: plannedLinkedId(state) }),

  async create(context) {
    const { plan, client, signal, checkpoint } = context;
    const { name } = plan;
    const named = applicationNamed(name, context);
    await createNamed(named, {
      send: () => client.applications.create(name, plan.no_cleanup_on_delete, signal),
      checkpoint: () => checkpoint({ name }),
    });
    if (plan.description) await client.applications.describe(name, plan.description, signal);
    const created = await requireNamed(named);
    return { ...applicationAttributes(created), linked_id: created.id };
  },

  async read(context) {
    const found = await applicationNamed(context.state.name, context).find();
    return found && { ...applicationAttributes(found), ...refreshedIds(context.state, found.id) };
  },

  async update(context) {
    const { plan, state, changed, client, signal } = context;
    const named = applicationNamed(plan.name, context);
    await confirmNamed(named, state);
    if (changed("no_cleanup_on_delete"))
      await client.applications.setNoCleanup(plan.name, plan.no_cleanup_on_delete, signal);
    if (changed("description")) await client.applications.describe(plan.name, plan.description ?? "", signal);
    return applicationAttributes(await requireNamed(named));
  },

  delete(context) {
    const { state, client, signal } = context;
    return removeNamed(applicationNamed(state.name, context), context, () =>
      client.applications.delete(state.name, signal),
    );
  },
});
