// What the three resources share.
import { AlreadyExistsError, atLeast, t } from "terrasmith";
import { isDuplicate, type Server, type Sql } from "./client.js";

const longestName = 63;

/** The server would cut a longer name short without an error, and `read` would then not find it. */
export const name = t.string().check((name) => {
  const bytes = Buffer.byteLength(name);
  if (bytes === 0 || bytes > longestName) return `must have 1 to ${longestName} bytes, but has ${bytes}`;
  return withoutNul(name);
});

/** Even in quotes, `public` means every role. */
export const roleName = name.check((name) => (name === "public" ? "must name one role" : undefined));

export const connectionLimit = t
  .integer()
  .default(-1)
  .check(atLeast(-1))
  .describe("How many connections it may have at once. -1 sets no limit.");

/** Refuses the character that ends a statement on the wire. */
export function withoutNul(text: string): string | undefined {
  return text.includes("\0") ? "must not hold a NUL character" : undefined;
}

/** Runs a CREATE. If the name is taken, as after a lost reply, the user is shown how to import the object. */
export async function create(server: Server, statement: Sql): Promise<void> {
  try {
    await server.run(statement);
  } catch (cause) {
    throw isDuplicate(cause) ? new AlreadyExistsError("The name is taken.", { cause }) : cause;
  }
}
