import { provider, t } from "terrasmith";
import { Server } from "./client.js";

export const postgres = provider("postgres", {
  description: "Manages the roles and databases of a PostgreSQL server.",
  schema: {
    url: t
      .string()
      .sensitive()
      .env("POSTGRES_URL")
      .normalize((url) => url.trim())
      .check((url) => (/^postgres(ql)?:\/\//.test(url) ? undefined : "must start with postgres://"))
      .describe("The server and the account, as in `postgres://admin:PASSWORD@db.example.com/postgres`."),
  },
  configure: ({ config }) => new Server(config.url),
  close: ({ client }) => client.close(),
});
