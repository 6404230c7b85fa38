import { harness } from "terrasmith/testing";
import { expect, test } from "vitest";
import { simulator } from "../../shared/ocm/test/fixtures/service.js";
import { cloudProviders } from "../data-sources/catalog.js";
import plugin from "../index.js";
import { connect } from "./fixtures/setup.js";

const count = async (h) => (await h.read(cloudProviders, {})).items.length;

test.each([
  ["an access token", (sso) => ({ token: `\uFEFF${sso.accessToken()}\r\n` }), []],
  ["an offline token", (sso) => ({ token: `  ${sso.refreshToken()}\n` }), ["refresh_token"]],
  [
    "a service account",
    () => ({ client_id: "robot\n", client_secret: "secret\r\n", token: "" }),
    ["client_credentials"],
  ],
  ["a password", () => ({ user: "ann\n", password: "ends in a space \r\n" }), ["password"]],
])("%s and a CA work as file() or a heredoc gives them", async (_name, credentials, grants) => {
  const ocm = await simulator({ tls: true });
  ocm.sso.clients.set("robot", "secret");
  ocm.sso.users.set("ann", "ends in a space ");
  const trusted_cas = `\uFEFF  ${ocm.ca.replaceAll("\n", "\r\n  ")}`;
  expect(await count(connect(ocm, { ...credentials(ocm.sso), trusted_cas }))).toBe(3);
  expect(ocm.sso.grants).toEqual(grants);
});

test("OCM_URL and OCM_TOKEN stand in for the configuration", async () => {
  const ocm = await simulator({ tls: true });
  const env = { OCM_URL: ocm.url, OCM_TOKEN: ocm.sso.accessToken() };
  expect(await count(harness(plugin, { config: { insecure: true, token_url: ocm.tokenUrl }, env }))).toBe(3);
});

test.each([
  ["is the client of a token that names none", "opaque", "ocm-cli", "ocm-cli"],
  ["is not needed for a token that names its client", "Refresh", "ocm-cli", undefined],
  ["gives way to the client that a token names", "Offline", "cloud-services", "robot"],
])("a lone client_id %s", async (_title, form, issuedTo, client_id) => {
  const ocm = await simulator();
  const h = connect(ocm, { token: ocm.sso.refreshToken(form, issuedTo), client_id });
  expect([await count(h), h.warnings]).toEqual([3, []]);
});

test("a token of another client is refused, with a word of client_id", async () => {
  const ocm = await simulator();
  await expect(count(connect(ocm, { token: ocm.sso.refreshToken("opaque", "ocm-cli") }))).rejects.toThrow(
    "client_id to the client",
  );
});

test("half a pair is ignored, with a warning", async () => {
  const ocm = await simulator();
  const h = connect(ocm, { token: ocm.sso.refreshToken(), client_secret: "s3cr3t" });
  expect(await count(h)).toBe(3);
  expect(h.warnings.join()).toContain("client_secret is ignored unless client_id is set");
});

test.each([
  [{}, "Set token or OCM_TOKEN"],
  [{ user: "ann" }, "Set token or OCM_TOKEN"],
  [
    { token: `e30.${Buffer.from('{"typ":"ID"}').toString("base64url")}.x` },
    /token.*must be an access token/s,
  ],
  [{ token: "opaque", trusted_cas: "/etc/ssl/ca.pem" }, /trusted_cas/],
  [{ token: "opaque", url: "127.0.0.1:1" }, /url.*https:\/\//s],
])("%j is refused before any request", async (config, message) => {
  const ocm = await simulator();
  await expect(async () => count(connect(ocm, config))).rejects.toThrow(message);
  expect(ocm.faults.requests).toEqual([]);
});
