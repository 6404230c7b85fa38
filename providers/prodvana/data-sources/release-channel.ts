import { requireNamed } from "../common/named.js";
import { channelAttributes, channelNamed } from "../common/release-channel/config.js";
import { channelNames, disableAll, runtimes, settings } from "../common/release-channel/schema.js";
import { prodvana } from "../provider.js";

export const releaseChannelData = prodvana.dataSource("release_channel", {
  description: "An existing release channel. Setting anything but `application` and `name` filters nothing.",
  schema: {
    ...channelNames,
    runtimes: runtimes.computed(),
    // Optional only because the origin lets a configuration set them.
    policy: settings.policy.computed().nullable(),
    constants: settings.constants.computed().nullable(),
    release_channel_stable_preconditions: settings.release_channel_stable_preconditions.computed().nullable(),
    manual_approval_preconditions: settings.manual_approval_preconditions.computed().nullable(),
    shared_manual_approval_preconditions: settings.shared_manual_approval_preconditions.computed().nullable(),
    protections: settings.protections.computed().nullable(),
    service_instance_protections: settings.service_instance_protections.computed().nullable(),
    convergence_protections: settings.convergence_protections.computed().nullable(),
    disable_all_protections: disableAll.optional().computed(),
  },
  read: async (context) => channelAttributes(await requireNamed(channelNamed(context.config, context))),
});
