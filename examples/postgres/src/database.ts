import { identifier, sql } from "./client.js";
import { connectionLimit, create, name, roleName } from "./common.js";
import { postgres } from "./provider.js";

export const database = postgres.resource("database", {
  description: "A database. Destroying or renaming it drops all of its data.",
  schema: {
    name: name.replace().describe("The database's name. Letter case counts."),
    owner: roleName.describe("The role that owns it."),
    connection_limit: connectionLimit,
  },
  identity: ["name"],
  // Its grants change the same row of pg_database.
  lock: ({ name }) => name,

  create: ({ plan, client }) =>
    create(
      client,
      sql`CREATE DATABASE ${identifier(plan.name)} OWNER ${identifier(plan.owner)}
          CONNECTION LIMIT ${plan.connection_limit}`,
    ),
  read: ({ state, client }) =>
    client.find<{ owner: string; connection_limit: number }>(
      sql`SELECT pg_get_userbyid(datdba) AS owner, datconnlimit AS connection_limit
          FROM pg_database WHERE datname = ${state.name}`,
    ),
  update: ({ plan, client }) =>
    client.run(
      sql`ALTER DATABASE ${identifier(plan.name)} CONNECTION LIMIT ${plan.connection_limit};
          ALTER DATABASE ${identifier(plan.name)} OWNER TO ${identifier(plan.owner)}`,
    ),
  delete: ({ state, client }) => client.run(sql`DROP DATABASE IF EXISTS ${identifier(state.name)}`),
});
