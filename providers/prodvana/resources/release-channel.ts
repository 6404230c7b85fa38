import { ProviderError } from "terrasmith";
import { applicationLock, applicationNamed } from "../common/applications.js";
import {
  confirmNamed,
  createNamed,
  linkedId,
  plannedLinkedId,
  refreshedIds,
  removeNamed,
  requireNamed,
} from "../common/named.js";
import { channelAttributes, channelNamed, toConfig } from "../common/release-channel/config.js";
import { channelNames, disableAll, runtimes, settings } from "../common/release-channel/schema.js";
import { prodvana } from "../provider.js";

export const releaseChannel = prodvana.resource("release_channel", {
  description:
    "A release channel: a stage of an application, such as staging, with its runtimes and the conditions for a release.",
  schema: {
    id: channelNames.id.stable(),
    linked_id: linkedId,
    application: channelNames.application.replace(),
    name: channelNames.name.replace(),
    version: channelNames.version,
    runtimes,
    ...settings,
    disable_all_protections: disableAll.default(false),
  },
  identity: ["application", "name"],
  import: {
    form: "<application>/<name>",
    parse({ id }) {
      const [, application, name] = /^([^/]+)\/([^/]+)$/.exec(id) ?? [];
      return application && name ? { application, name } : undefined;
    },
  },
  lock: ({ application }) => applicationLock(application),

  plan: ({ state }) => ({ linked_id: plannedLinkedId(state) }),

  async create(context) {
    const { plan, client, signal, checkpoint } = context;
    const { application, name } = plan;
    if (!(await applicationNamed(application, context).find())) {
      throw new ProviderError(`Application "${application}" does not exist in Prodvana.`, {
        path: "application",
      });
    }
    const named = channelNamed(plan, context);
    await createNamed(named, {
      send: () => client.releaseChannels.configure(application, toConfig(plan), signal),
      checkpoint: () => checkpoint({ application, name }),
    });
    const created = await requireNamed(named);
    return { ...channelAttributes(created, plan), linked_id: created.id };
  },

  async read(context) {
    const { state } = context;
    const found = await channelNamed(state, context).find();
    return found && { ...channelAttributes(found, state), ...refreshedIds(state, found.id) };
  },

  async update(context) {
    const { plan, state, client, signal } = context;
    const named = channelNamed(plan, context);
    const { config } = await confirmNamed(named, state);
    await client.releaseChannels.configure(plan.application, toConfig(plan, config), signal);
    return channelAttributes(await requireNamed(named), plan);
  },

  delete(context) {
    const { state, client, signal } = context;
    return removeNamed(channelNamed(state, context), context, () =>
      client.releaseChannels.delete(state, signal),
    );
  },
});
