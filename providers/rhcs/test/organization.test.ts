// The types that belong to no cluster.
import { createHash, createPublicKey } from "node:crypto";
import { assertNoSecrets } from "terrasmith/testing";
import { expect, test } from "vitest";
import { itemsOf } from "../../shared/ocm/simulator/collections.js";
import { info } from "../data-sources/info.js";
import { rosaHcpOperatorRoles, rosaOperatorRoles } from "../data-sources/operator-roles.js";
import { classicPolicies, hcpPolicies } from "../data-sources/policies.js";
import { trustedIpAddresses } from "../data-sources/trusted-ip-addresses.js";
import { dnsDomain } from "../resources/dns-domain.js";
import { rosaOcmRoleLink } from "../resources/rosa-ocm-role-link.js";
import { rosaOidcConfig } from "../resources/rosa-oidc-config.js";
import { rosaOidcConfigInput } from "../resources/rosa-oidc-config-input.js";
import { held, hostedCluster } from "./fixtures/parts.js";
import { setup } from "./fixtures/setup.js";

test("an issuer's input is a key with its key set, which no edit replaces", async () => {
  const { h } = await setup();
  const input = h.resource(rosaOidcConfigInput);
  const { state } = await input.apply({ region: "us-east-1", prefix: "shop" });
  expect(state.issuer_url).toMatch(/^https:\/\/shop-oidc-\w{8}\.s3\.us-east-1\.amazonaws\.com$/);
  expect(JSON.parse(state.discovery_doc).jwks_uri).toBe(`${state.issuer_url}/keys.json`);
  const [key] = JSON.parse(state.jwks).keys;
  const publicKey = createPublicKey(state.private_key);
  expect(createPublicKey({ key, format: "jwk" }).equals(publicKey)).toBe(true);
  expect(key.kid).toBe(
    createHash("sha256")
      .update(publicKey.export({ type: "spki", format: "der" }))
      .digest("base64url"),
  );

  const error = await input.plan({ region: "eu-west-1", prefix: "shop" }).then(() => "", String);
  expect(error).toContain("region cannot be changed");
  assertNoSecrets([state.private_key], { said: [error, ...h.logs] });
});

test("an OIDC configuration keeps its thumbprint through an outage, and stays while a cluster uses it", async () => {
  const { ocm, h } = await setup();
  const oidc = h.resource(rosaOidcConfig);
  const own = { issuer_url: "https://issuer.example.com", secret_arn: "secret", installer_role_arn: "role" };
  await expect(oidc.plan({ managed: true, ...own })).rejects.toThrow("cannot be set when managed is true");
  await expect(oidc.plan({ managed: false })).rejects.toThrow("is required when managed is false");
  const { state } = await oidc.apply({ managed: false, ...own });
  expect(state).toMatchObject({
    oidc_endpoint_url: "issuer.example.com",
    thumbprint: expect.stringMatching(/^\w{40}$/),
  });

  hostedCluster(ocm).body.aws.sts.oidc_config.id = state.id;
  ocm.faults.inject({ kind: "server-error", match: /thumbprint/, lasting: true });
  expect(await oidc.refresh()).toEqual(state);
  expect(h.warnings.join()).toContain("was not refreshed");
  await expect(oidc.destroy()).rejects.toThrow('still in use, by "shop"');
});

test("after a lost reply, a domain is taken only if it is the one new domain", async () => {
  const { ocm, h } = await setup();
  const [earlier, domain, doubtful] = [1, 2, 3].map(() => h.resource(dnsDomain));
  await earlier.apply({});
  ocm.faults.inject({ kind: "cut-after", match: /POST/ });
  expect((await domain.apply({})).state.id).toBe(held(ocm, "dns_domains")[1].id);

  const theirs = () => ({
    id: "theirs",
    user_defined: true,
    reserved_at_timestamp: new Date().toISOString(),
  });
  ocm.faults.inject({
    kind: "cut-after",
    match: /POST/,
    onHit: () => itemsOf(ocm, "dns_domains").set("theirs", theirs()),
  });
  await expect(doubtful.apply({})).rejects.toThrow(/or theirs.*terraform import/s);
  expect(doubtful.state).toBeUndefined();
});

test("links share one label, with one role for each AWS account", async () => {
  const { ocm, h } = await setup();
  const arn = (account, name) => `arn:aws:iam::${account.repeat(12)}:role/${name}`;
  const [first, second] = [h.resource(rosaOcmRoleLink), h.resource(rosaOcmRoleLink)];
  await first.apply({ role_arn: arn("1", "a") });
  await expect(second.apply({ role_arn: arn("1", "b") })).rejects.toThrow("can have one linked role");
  await second.apply({ role_arn: arn("2", "b") });
  await first.destroy();
  expect(held(ocm, "labels").map(({ value }) => value)).toEqual([arn("2", "b")]);
});

test("each operator has its own role, also where several share a namespace", async () => {
  const { h } = await setup();
  const rolesOf = async (type) => (await h.read(type, { operator_role_prefix: "shop" })).operator_iam_roles;
  const [classic, hosted] = [await rolesOf(rosaOperatorRoles), await rolesOf(rosaHcpOperatorRoles)];
  expect([classic, hosted].map((roles) => new Set(roles.map((role) => role.role_name)).size)).toEqual([6, 8]);
  expect(classic[0]).toMatchObject({
    role_name: "shop-openshift-cloud-credential-operator-cloud-credential-operat",
    policy_name: expect.stringMatching(/^ManagedOpenShift-openshift-cloud-credential/),
    service_accounts: [expect.stringMatching(/^system:serviceaccount:openshift-cloud-credential-operator:/)],
  });
});

test("policies, the account and the trusted addresses are what the service gives", async () => {
  const { ocm, h } = await setup();
  const [classic, hosted] = [await h.read(classicPolicies, {}), await h.read(hcpPolicies, {})];
  expect(classic.account_role_policies).toMatchObject({
    sts_installer_permission_policy: expect.stringContaining('"Sid":"stsinstallerpermissionpolicy"'),
    sts_support_rh_sre_role: "arn:aws:iam::111122223333:role/simulated",
  });
  expect(Object.values(hosted.operator_role_policies)).toEqual(Array(8).fill(expect.stringMatching(/^arn:/)));
  expect(hosted.ocm_role_policies).toEqual(classic.ocm_role_policies);
  expect(await h.read(info, {})).toMatchObject({ account_name: "Simulated Operator", ocm_api: ocm.url });
  expect((await h.read(trustedIpAddresses, {})).total).toBe(2);
});
