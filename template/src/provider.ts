import { provider, t, url } from "terrasmith";
import { auth, jsonClient } from "terrasmith/http";
import { startStandIn } from "./stand-in.js";

export const acmeProvider = provider("acme", {
  description: "Keeps notes in a service.",
  schema: {
    url: t
      .string()
      .optional()
      .env("ACME_URL")
      .check(url())
      .describe("The service's API. By default, a stand-in."),
    token: t.string().optional().sensitive().env("ACME_TOKEN").describe("A token for the API."),
    directory: t.string().default("notes").env("ACME_DIRECTORY").describe("Where the stand-in keeps notes."),
  },
  configure: async ({ config }) =>
    jsonClient({
      url: config.url ?? (await startStandIn(config.directory)),
      auth: config.token ? auth.bearer(config.token) : undefined,
    }),
});
