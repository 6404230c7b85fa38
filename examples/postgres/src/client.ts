import pg from "pg";

/** A piece of a statement. Only this file makes one, so no text of a user's can become SQL. */
class Sql {
  constructor(readonly text: string) {}
}

export type { Sql };

/**
 * Writes a statement, with each string in it quoted as a literal. PostgreSQL takes no parameters in a statement
 * that defines or grants, so quoting is the only way.
 */
export function sql(parts: TemplateStringsArray, ...values: (Sql | string | number)[]): Sql {
  const texts = values.map((value) =>
    value instanceof Sql ? value.text : typeof value === "string" ? pg.escapeLiteral(value) : value,
  );
  return new Sql(String.raw({ raw: parts }, ...texts));
}

/** The name of a role or a database, quoted. */
export function identifier(name: string): Sql {
  return new Sql(pg.escapeIdentifier(name));
}

/** Joins pieces with commas. */
export function list(pieces: readonly Sql[]): Sql {
  return new Sql(pieces.map(({ text }) => text).join(", "));
}

/** Whether the server refused to create a role or a database because its name is taken. */
export function isDuplicate(error: unknown): boolean {
  return error instanceof pg.DatabaseError && (error.code === "42710" || error.code === "42P04");
}

/** Connections to one server. */
export class Server {
  readonly #pool: pg.Pool;

  constructor(url: string) {
    this.#pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: 30_000, keepAlive: true });
    // The pool drops an idle connection that breaks, and opens another when it needs one.
    this.#pool.on("error", () => {});
  }

  /** Runs statements. Several in one text take effect together or not at all. */
  async run({ text }: Sql): Promise<void> {
    await this.#pool.query(text);
  }

  /** Gives the first row of a query, if it has one. */
  async find<Row extends pg.QueryResultRow>({ text }: Sql): Promise<Row | undefined> {
    return (await this.#pool.query<Row>(text)).rows[0];
  }

  close(): Promise<void> {
    return this.#pool.end();
  }
}
