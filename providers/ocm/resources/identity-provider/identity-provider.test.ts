import { Unknown } from "terrasmith";
import { expect, test } from "vitest";
import { existingCluster } from "../../../shared/ocm/test/fixtures/service.js";
import { setup } from "../../test/fixtures/setup.js";
import { identityProvider } from "./index.js";

const ca = "-----BEGIN CERTIFICATE-----\nQUJD\n-----END CERTIFICATE-----\n";
const htpasswd = { username: "ann", password: "A-long-passw0rd" };
const ldap = {
  url: "ldaps://ldap.example.com/ou=users?uid",
  bind_dn: "cn=reader",
  bind_password: "first-password",
  ca,
  attributes: { id: ["dn"], email: ["mail"] },
};
const openid = {
  issuer: "https://login.example.com",
  client_id: "openshift",
  client_secret: "first-secret",
  ca,
  extra_scopes: ["email"],
  extra_authorize_parameters: ["prompt=login", "claims=a=b"],
  claims: { groups: ["groups"] },
};

async function start() {
  const { ocm, h } = await setup();
  const cluster = existingCluster(ocm);
  const base = { cluster: cluster.id, name: "login" };
  const held = () => [...cluster.identityProviders.values()][0];
  const users = () => [...held().users.values()].map(({ username, password }) => ({ username, password }));
  return {
    ocm,
    h,
    base,
    held,
    users,
    cluster,
    idp: h.resource(identityProvider),
    other: h.resource(identityProvider),
  };
}

test.each([
  [{ htpasswd, ldap, openid }, "htpasswd"],
  [{ ldap, openid }, "ldap"],
])("of several kinds the first is used, with a warning (%#)", async (kinds, used) => {
  const { ocm, h, base, idp } = await start();
  await idp.apply({ ...base, ...kinds });
  expect(Object.keys(ocm.requests[1].json).sort()).toEqual(["kind", "name", "type", used].sort());
  expect(h.warnings.join()).toContain(`openid is ignored when ${used} is set`);
  expect((await idp.plan({ ...base, ...kinds })).action).toBe("none");
});

test("kinds that a condition chooses between give no warning while they are unknown", async () => {
  const { h, base, idp } = await start();
  await idp.plan({ ...base, htpasswd: Unknown, ldap: Unknown });
  expect(h.warnings).toEqual([]);
});

test("LDAP adds insecure = false and nothing else", async () => {
  const { ocm, base, idp } = await start();
  await idp.apply({ ...base, ldap });
  expect(ocm.requests[1].json).toEqual({
    kind: "IdentityProvider",
    type: "LDAPIdentityProvider",
    name: "login",
    ldap: { ...ldap, insecure: false },
  });
});

test("OpenID goes under open_id, with its parameters as a map", async () => {
  const { ocm, base, idp } = await start();
  await idp.apply({ ...base, openid });
  expect(ocm.requests[1].json).toEqual({
    kind: "IdentityProvider",
    type: "OpenIDIdentityProvider",
    name: "login",
    open_id: { ...openid, extra_authorize_parameters: { prompt: "login", claims: "a=b" } },
  });
});

test("a new htpasswd password reaches the service in place, even if the user was removed", async () => {
  const { base, idp, held, users } = await start();
  await idp.apply({ ...base, htpasswd });
  for (const password of ["Second-passw0rd", "The-third-passw0rd"]) {
    expect((await idp.apply({ ...base, htpasswd: { ...htpasswd, password } })).action).toBe("update");
    expect(users()).toEqual([{ username: "ann", password }]);
    held().users.clear();
  }
});

test.each([
  ["ldap", "ldap", ldap, "bind_password"],
  ["openid", "open_id", openid, "client_secret"],
])(
  "a new %s secret reaches the service by replacement, also after an import",
  async (kind, field, settings, key) => {
    const { base, idp, other, held } = await start();
    const { state } = await idp.apply({ ...base, [kind]: settings });
    await other.import(`${base.cluster},${state.id}`);
    expect(await other.apply({ ...base, [kind]: settings })).toMatchObject({
      action: "update",
      state: { id: state.id },
    });
    expect((await other.apply({ ...base, [kind]: { ...settings, [key]: "second" } })).action).toBe("replace");
    expect(held().body[field][key]).toBe("second");
  },
);

test.each([
  [{ htpasswd }, { htpasswd: { ...htpasswd, username: "bob" } }],
  [{ htpasswd }, { ldap }],
  [{ ldap }, { ldap: { ...ldap, insecure: true } }],
  [{ ldap }, { ldap: { ...ldap, attributes: { id: ["dn"] } } }],
  [{ openid }, { openid: { ...openid, ca: undefined } }],
])("any other change replaces it (%#)", async (before, after) => {
  const { base, idp } = await start();
  await idp.apply({ ...base, ...before });
  expect((await idp.apply({ ...base, ...after })).action).toBe("replace");
});

test("a change made elsewhere is drift", async () => {
  const { base, idp, held } = await start();
  await idp.apply({ ...base, ldap });
  held().body.ldap.bind_dn = "cn=other";
  await idp.apply({ ...base, ldap });
  expect(held().body.ldap.bind_dn).toBe("cn=reader");
});

test("CRLF, indentation and a trailing newline give the same as clean text", async () => {
  const { base, idp, held } = await start();
  const saved = {
    ...ldap,
    bind_password: "first-password\r\n",
    ca: `\uFEFF  ${ca.replaceAll("\n", "\r\n  ")}`,
  };
  await idp.apply({ ...base, ldap: saved });
  expect(held().body.ldap).toMatchObject(ldap);
  expect((await idp.apply({ ...base, ldap })).action).not.toBe("replace");
});

test.each([
  ["htpasswd", "htpasswd", htpasswd, "username"],
  ["ldap", "ldap", ldap, "url"],
  ["ldap", "ldap", ldap, "bind_dn"],
  ["openid", "open_id", openid, "issuer"],
  ["openid", "open_id", openid, "client_id"],
])("so does a newline after a setting of %s (%#)", async (kind, field, settings, key) => {
  const { base, idp, held } = await start();
  await idp.apply({ ...base, [kind]: { ...settings, [key]: `${settings[key]}\r\n` } });
  expect(held().body[field][key]).toBe(settings[key]);
  expect((await idp.plan({ ...base, [kind]: settings })).action).toBe("none");
});

test("import finds the user that a reply leaves out, and refuses what it cannot manage", async () => {
  const { base, idp, other, held, cluster } = await start();
  await idp.apply({ ...base, htpasswd });
  held().body.htpasswd = {};
  await other.import(`${base.cluster},login`);
  expect(other.state.htpasswd.username).toBe("ann");

  held().users.set("2", { id: "2", username: "bob" });
  await expect(other.import(`${base.cluster},login`)).rejects.toThrow("has 2 users");
  cluster.identityProviders.set("gh", { body: { id: "gh", type: "GithubIdentityProvider" } });
  await expect(other.import(`${base.cluster},gh`)).rejects.toThrow("is a GithubIdentityProvider");
  await expect(other.import("login")).rejects.toThrow('"cluster,id" or "cluster,name"');
});

test.each([
  [{}, "at least one of"],
  [{ htpasswd, name: "my login" }, "letters and digits"],
  [{ openid: { ...openid, extra_authorize_parameters: ["prompt"] } }, '"prompt=login"'],
  [{ openid: { ...openid, extra_authorize_parameters: ["a=1", "a=2"] } }, "each parameter once"],
])("bad input is refused at plan (%#)", async (change, message) => {
  const { base, idp } = await start();
  await expect(idp.plan({ ...base, ...change })).rejects.toThrow(message);
});

test.each([
  [{ htpasswd: { username: "bob", password: "too-Short-1" } }, "needs 14 or more"],
  [{ name: "taken" }, 'already has an identity provider "taken"'],
])("a replacement that would fail is refused before the login is destroyed (%#)", async (change, message) => {
  const { base, idp, other, users } = await start();
  await idp.apply({ ...base, htpasswd });
  await other.apply({ ...base, name: "taken", ldap });
  await expect(idp.apply({ ...base, htpasswd, ...change })).rejects.toThrow(message);
  expect(users()).toEqual([htpasswd]);
});
