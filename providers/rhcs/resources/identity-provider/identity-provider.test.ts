import { compare } from "bcryptjs";
import { assertNoSecrets, secretMarker } from "terrasmith/testing";
import { expect, test } from "vitest";
import { classicCluster, inCluster } from "../../test/fixtures/parts.js";
import { identityProvider } from "./index.js";

async function start() {
  const world = await inCluster(identityProvider, classicCluster, { name: "login" });
  const only = () => [...world.cluster.identityProviders.values()][0];
  const passwords = () =>
    Object.fromEntries([...only().users.values()].map((user) => [user.username, user.password]));
  return { ...world, only, passwords };
}

const kinds = [
  ["github", "github", "client_secret", { client_id: "id", teams: ["example/ops"] }],
  ["gitlab", "gitlab", "client_secret", { client_id: "id", url: "https://gitlab.example.com" }],
  ["google", "google", "client_secret", { client_id: "id", hosted_domain: "example.com" }],
  ["ldap", "ldap", "bind_password", { url: "ldap://directory", bind_dn: "cn=reader", attributes: {} }],
  [
    "openid",
    "open_id",
    "client_secret",
    { client_id: "id", issuer: "https://login", claims: { email: ["email"] } },
  ],
];

test.each(kinds)(
  "%s is imported on trust, and refuses a new secret at plan",
  async (kind, field, secret, rest) => {
    const { h, cluster, resource, config, apply, plan, only } = await start();
    const [first, second] = [secretMarker("first"), secretMarker("second")];
    const settings = { [kind]: { ...rest, [secret]: `${first}\r\n` } };
    await apply(settings);
    expect(only().body[field][secret]).toBe(first);
    await resource.verifyImport();
    const twin = h.resource(identityProvider);
    await twin.import(`${cluster.name},login`);
    expect((await twin.apply(config(settings))).action).toBe("update");

    const error = await plan({ [kind]: { ...rest, [secret]: second } }).then(() => "", String);
    expect(error).toContain(`${kind}.${secret} cannot be changed`);
    assertNoSecrets([first, second], { error, log: h.logs });
  },
);

test.each(kinds)(
  "a write-only secret of %s is never stored, and its version replaces",
  async (kind, field, secret, rest) => {
    const { h, apply, only } = await start();
    const secrets = [secretMarker("first"), secretMarker("second")];
    for (const [version, value] of secrets.entries()) {
      const { action, state } = await apply({
        [kind]: { ...rest, [`${secret}_wo`]: value, [`${secret}_wo_version`]: version },
      });
      expect([action, only().body[field][secret]]).toEqual([version ? "replace" : "create", value]);
      assertNoSecrets(secrets, { state: JSON.stringify(state), log: h.logs });
    }
  },
);

test("htpasswd users are hashed, changed one by one and put back, and others' are left alone", async () => {
  const { h, apply, only, passwords } = await start();
  const [ann, bob, next] = ["ann", "bob", "next"].map((name) => `Aa1-${secretMarker(name)}`);
  const users = (version, password_wo) => ({
    htpasswd: {
      users: [
        { username: "bob", password_wo, password_wo_version: version },
        { username: "ann", password: ann },
      ],
    },
  });
  await apply(users(1, bob));
  const hashed = passwords();
  expect(await compare(bob, hashed.bob)).toBe(true);

  only().users.set("x", { id: "x", username: "stranger", password: "theirs" });
  const { state } = await apply(users(2, next));
  expect(passwords()).toEqual({ ann: hashed.ann, bob: next, stranger: "theirs" });
  assertNoSecrets([bob, next], { state: JSON.stringify(state), log: h.logs });

  only().users.delete([...only().users.values()].find(({ username }) => username === "ann").id);
  await apply(users(2, next));
  expect(passwords().ann).toBe(ann);
});

const ann = { username: "ann", password: "A-long-passw0rd" };
const application = { client_id: "id", client_secret: "a-secret" };

test.each([
  [{}, "exactly one of htpasswd"],
  [{ htpasswd: { users: [ann, ann] } }, "two elements with the same username"],
  [{ htpasswd: { users: [{ ...ann, password: "short" }] } }, "14 to 72 ASCII characters"],
  [{ htpasswd: { users: [{ username: "ann" }] } }, "exactly one of password and password_wo"],
  [{ github: application }, "exactly one of organizations and teams"],
  [{ github: { ...application, teams: ["ops"] } }, "organization/team"],
  [
    { github: { ...application, organizations: ["a"], hostname: "api.github.com" } },
    "left out for github.com",
  ],
  [{ google: application }, "hosted_domain is required"],
  [{ ldap: { url: "ldap://a", bind_dn: "cn=a", attributes: {} } }, "both bind_dn and its password"],
])("%j is refused at plan", async (config, message) => {
  await expect((await start()).plan(config)).rejects.toThrow(message);
});

test("another kind or name is refused at plan", async () => {
  const { apply, plan } = await start();
  const github = { ...application, organizations: ["example"] };
  await apply({ github });
  await expect(plan({ htpasswd: { users: [ann] } })).rejects.toThrow("github.client_id cannot be changed");
  await expect(plan({ github, name: "other" })).rejects.toThrow("name cannot be changed");
});

test("after a lost refusal, a provider of that name with other users is not taken over", async () => {
  const { ocm, h, config, apply } = await start();
  await apply({ htpasswd: { users: [ann] } });
  ocm.faults.inject({ kind: "cut-after", match: /POST/ });
  const second = h.resource(identityProvider);
  await expect(second.apply(config({ htpasswd: { users: [{ ...ann, username: "bob" }] } }))).rejects.toThrow(
    "import",
  );
  expect(second.state).toBeUndefined();
});
