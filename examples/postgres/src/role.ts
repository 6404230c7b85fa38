import { alsoRequires, type Plan, t } from "terrasmith";
import { identifier, type Sql, sql } from "./client.js";
import { connectionLimit, create, roleName, withoutNul } from "./common.js";
import { postgres } from "./provider.js";

const schema = {
  name: roleName.replace().describe("The role's name. Letter case counts."),
  login: t.boolean().default(false).describe("Whether it may connect."),
  connection_limit: connectionLimit,
  password_wo: t
    .string()
    .optional()
    .writeOnly()
    .check(withoutNul)
    .describe("Its password, which is never stored."),
  password_wo_version: t
    .integer()
    .optional()
    .unreadable()
    .describe("Change it to send `password_wo` again. Removing both removes the password."),
};

function options(plan: Plan<typeof schema>, withPassword: boolean): Sql {
  const password = withPassword ? sql`PASSWORD ${plan.password_wo ?? sql`NULL`}` : sql``;
  return sql`${plan.login ? sql`LOGIN` : sql`NOLOGIN`} CONNECTION LIMIT ${plan.connection_limit} ${password}`;
}

export const role = postgres.resource("role", {
  description: "A user, or a group of users.",
  schema,
  checks: [alsoRequires("password_wo", "password_wo_version")],
  identity: ["name"],

  create: ({ plan, client }) =>
    create(client, sql`CREATE ROLE ${identifier(plan.name)} ${options(plan, true)}`),
  read: ({ state, client }) =>
    client.find<{ login: boolean; connection_limit: number }>(
      sql`SELECT rolcanlogin AS login, rolconnlimit AS connection_limit FROM pg_roles WHERE rolname = ${state.name}`,
    ),
  update: ({ plan, changed, client }) =>
    client.run(sql`ALTER ROLE ${identifier(plan.name)} ${options(plan, changed("password_wo_version"))}`),
  delete: ({ state, client }) => client.run(sql`DROP ROLE IF EXISTS ${identifier(state.name)}`),
});
