import { assertNoSecrets, harness, secretMarker } from "terrasmith/testing";
import { expect, test } from "vitest";
import { simulator } from "../../shared/ocm/test/fixtures/service.js";
import { signOnFor } from "../api/sign-on.js";
import plugin from "../index.js";
import { clusterRosaHcpList } from "../resources/cluster-rosa-hcp.js";
import { connect } from "./fixtures/setup.js";

const ways = {
  "an access token": (sso) => [{ token: `${sso.accessToken()}\n` }, []],
  "an offline token": (sso) => [{ token: sso.refreshToken() }, ["refresh_token"]],
  "a pull-secret token": (sso) => [{ token: sso.pullSecretToken() }, []],
  "a refresh token": (sso) => [{ refresh_token: sso.refreshToken("Refresh", "ocm-cli") }, ["refresh_token"]],
  "an expired access token and its refresh token": (sso) => [
    { token: sso.accessToken(-60), refresh_token: sso.refreshToken() },
    ["refresh_token"],
  ],
  "a FedRAMP token, with the empty secret that modules pass": (sso) => [
    { token: sso.refreshToken("opaque", "console-dot"), client_id: "console-dot", client_secret: "" },
    ["refresh_token"],
  ],
  "a service account": (sso) => {
    sso.clients.set("robot", "its-secret");
    return [{ client_id: "robot", client_secret: "its-secret" }, ["client_credentials"]];
  },
};

test.each(Object.keys(ways))("it signs in with %s, from the block or the environment", async (way) => {
  const ocm = await simulator();
  const [config, grants] = ways[way](ocm.sso);
  expect(await connect(ocm, config).query(clusterRosaHcpList, {})).toEqual([]);
  const settings = { url: ocm.url, token_url: ocm.tokenUrl, ...ways[way](ocm.sso)[0] };
  const env = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [`RHCS_${name.toUpperCase()}`, value]),
  );
  expect(await harness(plugin, { config: {}, env }).query(clusterRosaHcpList, {})).toEqual([]);
  expect(ocm.sso.grants).toEqual([...grants, ...grants]);
});

test("missing or refused credentials are named, and not shown", async () => {
  const ocm = await simulator();
  await expect(connect(ocm, {}).query(clusterRosaHcpList, {})).rejects.toThrow("has no credentials");
  const client_secret = secretMarker("client");
  const h = connect(ocm, { client_id: "robot", client_secret });
  const error = await h.query(clusterRosaHcpList, {}).then(String, String);
  expect(error).toContain("Check client_id and client_secret");
  assertNoSecrets([client_secret], { error, logs: h.logs });
});

test.each([
  ["https://api.openshift.com", "sso.redhat.com", "cloud-services"],
  ["https://API.openshiftusgov.com/", "sso.openshiftusgov.com", "console-dot"],
  ["https://api.stage.openshiftusgov.com", "sso.stage.openshiftusgov.com", "console-dot"],
  ["https://api.openshiftusgov.com.example", "sso.redhat.com", "cloud-services"],
])("users of %s sign in at %s", (url, host, client) => {
  const { tokenUrl, clientId } = signOnFor(url);
  expect([new URL(tokenUrl).host, clientId]).toEqual([host, client]);
});
