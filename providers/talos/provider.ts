import { provider, t, url } from "terrasmith";
import type { FactoryClient } from "./api/factory/client.js";

const PUBLIC_FACTORY = "https://factory.talos.dev";

export const talos = provider("talos", {
  description:
    "Takes Talos Linux nodes from blank to a working kubeconfig. Each type names its own node and " +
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
  },
  // Only the Image Factory's types have a use for the setting, so the others must not wait for it.
  lazyClient: true,
  async configure({ config, redact }): Promise<FactoryClient> {
    const { FactoryClient } = await import("./api/factory/client.js");
    const factory = new FactoryClient(config.image_factory_url);
    for (const secret of factory.secrets) redact(secret);
    return factory;
  },
});
