import { assertNoSecrets, secretMarker } from "terrasmith/testing";
import { expect, it } from "vitest";
import { boundaryInstallation, describeOnHost, hostForTest, records } from "../test/fixtures/hosts.js";
import { boundaryInit } from "./boundary-init.js";

describeOnHost("enos_boundary_init", () => {
  it("initialises the database once, and holds all that was made", async () => {
    const { host, h } = await hostForTest();
    const password = secretMarker("password");
    host.write("/etc/boundary/boundary.hcl", `url = "postgresql://boundary:${password}@db/boundary"\n`);
    const init = h.resource(boundaryInit);
    const config = { ...boundaryInstallation, license: "it's $mine" };
    const error = await init.apply(config).catch(String);
    expect(error).toMatch(/Unable to connect .*db\/boundary/);
    assertNoSecrets([password], { error });

    host.write("/etc/boundary/boundary.hcl", "controller {}");
    const { state } = await init.apply(config);
    expect(state).toMatchObject({
      auth_password: host.read("/var/tmp/database").trim(),
      auth_user_name: "admin user",
      host_catalog_name: "Catalog",
      login_role_scope_id: "r_1",
      project_scope_id: "p_1",
      target_session_connection_limit: -1,
    });
    expect(
      Object.keys(state).filter((name) => /^(auth|host|login|org|project|target)_/.test(name)),
    ).toHaveLength(30);
    expect(host.read("/var/tmp/license")).toBe("it's $mine\n");

    expect((await init.apply({ ...config, license: "renewed" })).state.auth_password).toBe(
      state.auth_password,
    );
    await expect(h.resource(boundaryInit).apply(config)).rejects.toThrow("is initialised already");
    expect(records(host)).toBe("");
  });
});
