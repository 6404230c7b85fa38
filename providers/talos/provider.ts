import { atLeast, provider, t, url } from "terrasmith";
import type { Client } from "./common/client.js";
import { address, withoutScheme } from "./common/node-address.js";

const PUBLIC_FACTORY = "https://factory.talos.dev";

export const talos = provider("talos", {
  description:
    "Builds Talos Linux clusters, and upgrades them one node at a time. Each type names its own node and " +
    "credentials, so the provider block may be empty.",
  schema: {
    image_factory_url: t
      .string()
      .default(PUBLIC_FACTORY)
      .env("TALOS_IMAGE_FACTORY_URL")
      .normalize((text) => text.trim().replace(/\/+$/, "") || PUBLIC_FACTORY)
      .check(url())
      .describe(
        "The Image Factory that the `talos_image_factory_` types use. A user and password in the URL " +
          "are sent as basic authentication.",
      ),
    rolling_updates: t
      .boolean()
      .default(true)
      .describe(
        "Whether control plane nodes change one at a time, a step that would lose etcd's quorum is refused, and " +
          "a node that does not come back stops the rest.",
      ),
    max_unavailable_workers: t
      .integer()
      .optional()
      .check(atLeast(1))
      .describe("How many workers of one cluster may be changed at a time. By default, all."),
    dead_nodes: t
      .list(address)
      .default([])
      .describe(
        "Machines that are gone for good, as their resources' `node` names them. Destroying such a resource " +
          "removes the node from etcd and Kubernetes without waiting for it.",
      ),
    endpoints: t
      .list(address)
      .default([])
      .describe(
        "Control plane nodes to ask about a cluster when a resource's own node is a worker or is dead. " +
          "Those that other resources use are tried too, so this is rarely needed.",
      ),
  },
  // Few handlers have a use for the settings, so the others must not wait for them.
  lazyClient: true,
  async configure({ config, redact }): Promise<Client> {
    const { FactoryClient } = await import("./api/factory/client.js");
    const { Rollouts } = await import("./common/rollout/rollout.js");
    const factory = new FactoryClient(config.image_factory_url);
    for (const secret of factory.secrets) redact(secret);
    const rollouts = new Rollouts({
      isOn: config.rolling_updates,
      maxUnavailableWorkers: config.max_unavailable_workers ?? Number.POSITIVE_INFINITY,
      deadNodes: config.dead_nodes,
      endpoints: config.endpoints.map(withoutScheme),
    });
    return { factory, rollouts };
  },
});
