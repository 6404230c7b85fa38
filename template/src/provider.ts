import { provider, t } from "terrasmith";
import { Client } from "./client.js";

export const acmeProvider = provider("acme", {
  description: "Keeps notes as files.",
  schema: {
    directory: t.string().default("notes").env("ACME_DIRECTORY").describe("Where the notes are kept."),
  },
  configure: ({ config }) => new Client(config.directory),
});
