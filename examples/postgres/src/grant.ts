import { type CreateContext, minLength, t } from "terrasmith";
import { identifier, list, type Server, type Sql, sql } from "./client.js";
import { name, roleName } from "./common.js";
import { postgres } from "./provider.js";

const keywords = { CONNECT: sql`CONNECT`, CREATE: sql`CREATE`, TEMPORARY: sql`TEMPORARY` };

const schema = {
  database: name.replace().describe("The database's name."),
  role: roleName.replace().describe("The role's name."),
  privileges: t
    .set(t.enum(["CONNECT", "CREATE", "TEMPORARY"]))
    .check(minLength(1))
    .describe("What the role may do."),
};

function revokeAll({ database, role }: { database: string; role: string }): Sql {
  return sql`REVOKE ALL ON DATABASE ${identifier(database)} FROM ${identifier(role)}`;
}

/** Revokes and grants in one transaction, so that the role is never without a privilege that it keeps. */
function put({ plan, client }: CreateContext<typeof schema, Server>): Promise<void> {
  const privileges = list(plan.privileges.map((privilege) => keywords[privilege]));
  return client.run(
    sql`${revokeAll(plan)}; GRANT ${privileges} ON DATABASE ${identifier(plan.database)} TO ${identifier(plan.role)}`,
  );
}

export const grant = postgres.resource("grant", {
  description: "All of one role's privileges on one database. Any others that it has there are revoked.",
  schema,
  identity: ["database", "role"],
  // A database's privileges are one row, and the server fails the second of two changes to it at once.
  lock: ({ database }) => database,

  create: put,
  read: ({ state, client }) =>
    client.find<{ privileges: (keyof typeof keywords)[] }>(
      sql`SELECT array_agg(DISTINCT privilege_type) AS privileges
          FROM pg_database, aclexplode(datacl) JOIN pg_roles ON pg_roles.oid = grantee
          WHERE datname = ${state.database} AND rolname = ${state.role} HAVING count(*) > 0`,
    ),
  update: put,
  delete: ({ state, client }) => client.run(revokeAll(state)),
});
