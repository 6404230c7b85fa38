import { readFileSync } from "node:fs";
import {
  assertNoSecrets,
  harness,
  secretMarker,
  storedTexts,
  testFaults,
  workspace,
} from "terrasmith/testing";
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { describeEachCli, describeWith } from "../../../test/support/tools.js";
import { database } from "../src/database.js";
import { grant } from "../src/grant.js";
import plugin from "../src/index.js";
import { role } from "../src/role.js";
import { startServer } from "./fixtures/server.js";

describeWith(["postgres"], "against a real PostgreSQL", (program) => {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer(program);
  });
  afterAll(() => server?.stop());

  const names = async () =>
    (
      await server.query(`SELECT rolname AS name FROM pg_roles WHERE oid >= 16384
        UNION ALL SELECT datname FROM pg_database WHERE oid >= 16384 ORDER BY 1`)
    ).map(({ name }) => name);
  const logIn = (user, password) => server.query("SELECT current_user", server.urlOf(user, password));
  const open = () => harness(plugin, { config: { url: server.url } });

  afterEach(async () => {
    expect(await names()).toEqual([]);
    await vi.waitFor(async () =>
      expect(
        await server.query("SELECT 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"),
      ).toHaveLength(1),
    );
  });

  it("sends a role's password only when its version changes", async () => {
    const ann = open().resource(role);
    const [first, second] = [`it's \\ ${secretMarker("first")}`, secretMarker("second")];
    const config = { name: "Ann", login: true, password_wo: first, password_wo_version: 1 };
    expect((await ann.apply(config)).state).not.toHaveProperty("password_wo");
    await ann.verifyImport();

    await ann.apply({ ...config, password_wo: second, connection_limit: 5 });
    expect(await logIn("Ann", first)).toEqual([{ current_user: "Ann" }]);
    await ann.apply({ ...config, password_wo: second, password_wo_version: 2 });
    await expect(logIn("Ann", first)).rejects.toThrow("password authentication failed");
    await logIn("Ann", second);

    await ann.apply({ name: "Ann", login: true });
    await expect(logIn("Ann", second)).rejects.toThrow("password authentication failed");
    await server.query('ALTER ROLE "Ann" NOLOGIN');
    expect(await ann.refresh()).toMatchObject({ login: false });
    await ann.verifyDestroy();
  });

  it("says how to import a role that exists, and then sets its password", async () => {
    await server.query("CREATE ROLE bob LOGIN");
    const bob = open().resource(role);
    const config = { name: "bob", login: true, password_wo: secretMarker("bob"), password_wo_version: 1 };
    await expect(bob.apply(config)).rejects.toThrow("terraform import postgres_role.<name> bob");
    await bob.import("bob");
    expect((await bob.apply(config)).action).toBe("update");
    await logIn("bob", config.password_wo);
    await bob.destroy();
  });

  it.each(["plain", `x"; DROP ROLE admin; --'\\ $1 é`])("manages objects named %s", async (name) => {
    const h = open();
    const [user, db, access] = [h.resource(role), h.resource(database), h.resource(grant)];
    await user.apply({ name });
    await db.apply({ name, owner: "admin" });
    await access.apply({ database: name, role: name, privileges: ["TEMPORARY", "CONNECT"] });
    expect(await names()).toEqual([name, name]);
    await access.apply({ database: name, role: name, privileges: ["CREATE"] });
    for (const instance of [user, db, access]) await instance.verifyImport();
    await access.verifyDestroy();

    expect((await db.apply({ name, owner: name, connection_limit: 3 })).action).toBe("update");
    await expect(user.destroy()).rejects.toThrow("some objects depend on it");
    await db.verifyDestroy();
    await user.verifyDestroy();
  });

  it.each([
    [{ name: "é".repeat(32) }, "name must have 1 to 63 bytes, but has 64"],
    [{ name: "a\0b" }, "name must not hold a NUL character"],
    [{ name: "public" }, "name must name one role"],
    [{ name: "a", password_wo: "secret" }, "password_wo_version"],
  ])("refuses the role %j at plan", async (config, message) => {
    await expect(open().resource(role).plan(config)).rejects.toThrow(message);
  });

  it("survives faults on its connections", async () => {
    const service = { url: server.url, config: (url) => ({ url }) };
    const create = { name: "cy" };
    const all = await testFaults(
      plugin,
      role,
      { ...service, create, update: { ...create, login: true } },
      { sample: 30 },
    );
    // A goodbye to the server is a request too, and gets no reply that could be spoiled.
    expect(all.trials.length).toBeGreaterThan(20);

    await server.query("CREATE ROLE di");
    const db = { name: "db", owner: "admin" };
    await testFaults(
      plugin,
      database,
      { ...service, create: db, update: { ...db, owner: "di" } },
      { sample: 8 },
    );
    const access = { database: "postgres", role: "di", privileges: ["CONNECT"] };
    const update = { ...access, privileges: ["CREATE"] };
    await testFaults(plugin, grant, { ...service, create: access, update }, { sample: 8 });
    await server.query("DROP ROLE di");
  });

  describeEachCli("the example", (cli) => {
    it("applies with many grants at once, stores no password, and closes its connections", async () => {
      const password = secretMarker("app");
      const teams = JSON.stringify(Array.from({ length: 20 }, (_team, index) => `Team ${index}`));
      const tf = await workspace({
        cli,
        providers: { postgres: new URL("../src/index.ts", import.meta.url) },
        env: { POSTGRES_URL: server.url, TF_LOG: "trace" },
        variables: { password, teams },
      });
      onTestFinished(tf.close);
      await tf.write(readFileSync(new URL("../example/main.tf", import.meta.url), "utf8"));
      expect(await tf.run(["plan", "-out=first.tfplan"])).toMatchObject({ code: 0 });
      expect(Object.keys(await tf.apply())).toHaveLength(42);
      await logIn("app", password);
      expect(await server.query("SELECT has_database_privilege('Team 7', 'app', 'CREATE') AS may")).toEqual([
        { may: false },
      ]);

      await server.query('GRANT CREATE ON DATABASE app TO "Team 7"');
      expect(await tf.apply()).toEqual({ 'postgres_grant.team["Team 7"]': "update" });
      assertNoSecrets([password, server.password], { log: tf.logs, ...storedTexts(tf.dir) });
      await tf.destroy();
    });
  });
});
