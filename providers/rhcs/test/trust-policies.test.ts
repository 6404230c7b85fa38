// The check of a new cluster's roles, through AWS's SDK and a stand-in for IAM.
import { expect, onTestFinished, test, vi } from "vitest";
import { startIam } from "../../shared/ocm/simulator/iam.js";
import { loopbackCertificates } from "../../shared/simulator/certificates.js";
import { serveConnectProxy } from "../../shared/simulator/connect-proxy.js";
import { serveHttp } from "../../shared/simulator/http-server.js";
import { clusterRosaHcp } from "../resources/cluster-rosa-hcp.js";
import { hosted } from "./fixtures/clusters.js";
import { setup } from "./fixtures/setup.js";

const trusting = (id) => ({
  Statement: {
    Effect: "Allow",
    Action: ["sts:AssumeRole"],
    Condition: id && { StringEquals: { "sts:ExternalId": id } },
  },
});

async function create(given, { installer, support = installer, account, env } = {}) {
  const [{ ocm, h }, iam] = await Promise.all([setup(), startIam(account)]);
  for (const [name, value] of Object.entries({ ...iam.env, ...env })) vi.stubEnv(name, value);
  onTestFinished(() => iam.close().then(() => void vi.unstubAllEnvs()));
  iam.roles.set("installer", trusting(installer)).set("support", trusting(support));
  const config = { ...hosted, sts: { ...hosted.sts, trust_policy_external_id: given } };
  const error = await h
    .resource(clusterRosaHcp)
    .apply(config)
    .then(() => "", String);
  return {
    error,
    clusters: ocm.clusters.size,
    warnings: h.warnings.filter((text) => text.includes("trust policy")),
  };
}

test.each([
  [undefined, {}],
  ["secret-1", { installer: "secret-1", support: ["other", "secret-1"] }],
])("the external ID %s is taken by roles with %j", async (given, roles) => {
  expect(await create(given, roles)).toEqual({ error: "", clusters: 1, warnings: [] });
});

test.each([
  [undefined, { installer: "secret-1" }, 'role/installer asks for the external ID "secret-1"'],
  ["secret-1", { installer: "secret-1", support: "other" }, 'role/support asks for the external ID "other"'],
  ["secret-1", {}, "asks for no external ID"],
])(
  "the external ID %s is refused by roles with %j, before anything is made",
  async (given, roles, message) => {
    expect(await create(given, roles)).toMatchObject({
      error: expect.stringContaining(message),
      clusters: 0,
    });
  },
);

test.each([
  [{ account: "999999999999" }, "credentials are for account 999999999999"],
  [{ env: { AWS_ACCESS_KEY_ID: "AKIAOTHER" } }, "The access key is not known"],
  [{ env: { AWS_ACCESS_KEY_ID: "" } }, "Could not load credentials"],
])("roles that cannot be read (%j) do not stop the cluster", async (world, message) => {
  const warnings = [expect.stringContaining(message)];
  expect(await create("secret-1", { installer: "other", ...world })).toEqual({
    error: "",
    clusters: 1,
    warnings,
  });
});

test("IAM is reached through HTTPS_PROXY", async () => {
  const tls = (await loopbackCertificates()).server;
  const [proxy, iam] = await Promise.all([serveConnectProxy(), serveHttp({ tls, handle: () => ({}) })]);
  onTestFinished(async () => void (await Promise.all([proxy.close(), iam.close()])));
  const url = iam.url.replace("127.0.0.1", "proxied.localhost");
  const env = { HTTPS_PROXY: proxy.url, AWS_ENDPOINT_URL_IAM: url, AWS_MAX_ATTEMPTS: "1" };
  // Nothing trusts this server, so the handshake is as far as it gets.
  expect((await create("secret-1", { env })).warnings).toEqual([expect.stringMatching(/certificate|TLS/)]);
  expect(proxy.tunnels).toEqual([new URL(url).host]);
});
