import { expect, onTestFinished, test, vi } from "vitest";
import { contextFor, scripted, simulator, skipPauses } from "../test/fixtures/service.js";
import { listClusters } from "./clusters.js";
import { readToken } from "./token.js";

function clock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  return (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
}

async function signedIn(credentialsOf) {
  const ocm = await simulator();
  ocm.sso.clients.set("robot", "s+cr/t:é");
  ocm.sso.users.set("ann", "p&ss word");
  const context = contextFor(ocm, { credentials: credentialsOf(ocm.sso) });
  return { ocm, ask: (times = 1) => Promise.all(Array.from({ length: times }, () => listClusters(context))) };
}

const client = { id: "robot", secret: "s+cr/t:é" };
const login = { user: "ann", password: "p&ss word" };
const thrice = (grant) => [grant, grant, grant];

test.each([
  ["an access token", (sso) => ({ token: readToken(sso.accessToken()) }), []],
  ["a pull-secret token", (sso) => ({ token: readToken(sso.pullSecretToken()) }), []],
  ["an offline token", (sso) => ({ token: readToken(sso.refreshToken()) }), thrice("refresh_token")],
  [
    "a token that rotates",
    (sso) => ({ token: readToken(sso.refreshToken("opaque")) }),
    thrice("refresh_token"),
  ],
  ["a client", () => ({ client, login }), thrice("client_credentials")],
  ["a password", () => ({ login }), ["password", "refresh_token", "refresh_token"]],
  [
    "a password, after a dead token",
    () => ({ login, token: readToken("dead") }),
    ["password", "refresh_token", "refresh_token"],
  ],
  [
    "a token, then a client",
    (sso) => ({ client, token: readToken(sso.accessToken(900)) }),
    ["client_credentials", "client_credentials"],
  ],
])("%s serves ten requests at once, across two expiries", async (_name, credentialsOf, grants) => {
  const pass = clock();
  const { ocm, ask } = await signedIn(credentialsOf);
  for (let round = 0; round < 3; round++) {
    await ask(10);
    pass(850);
  }
  expect(ocm.sso.grants).toEqual(grants);
  expect(ocm.requests).toHaveLength(30);
});

test("a token that lasts under a minute is still reused", async () => {
  const pass = clock();
  const { ocm, ask } = await signedIn(() => ({ client }));
  ocm.sso.lifetime = 20;
  await ask();
  pass(10);
  await ask();
  expect(ocm.sso.grants).toHaveLength(1);
});

test("a revoked token is renewed once for all", async () => {
  const { ocm, ask } = await signedIn(() => ({ client }));
  await ask();
  ocm.sso.revoke();
  await ask(10);
  expect(ocm.sso.grants).toHaveLength(2);
});

test("an access token is used to its end, and then nothing is sent", async () => {
  const pass = clock();
  const { ocm, ask } = await signedIn((sso) => ({ token: readToken(sso.accessToken(30)) }));
  await ask();
  pass(31);
  await expect(ask()).rejects.toThrow(/token expired on .* and cannot be renewed/);
  expect(ocm.faults.requests).toHaveLength(1);
});

test("wrong credentials are tried once, and the error names what to check", async () => {
  const { ocm, ask } = await signedIn(() => ({ client: { id: "robot", secret: "wrong" } }));
  await expect(ask(3)).rejects.toThrow(
    "invalid_grant: Invalid credentials. Check client_id and client_secret.",
  );
  expect(ocm.faults.requests).toEqual(["POST /token"]);
});

test("an outage of the sign-on service is waited out", async () => {
  skipPauses();
  const down = { status: 502, body: "<html>" };
  const server = await scripted(down, down, down, { access_token: "opaque", expires_in: 300 }, { total: 0 });
  expect(await listClusters(contextFor(server, { credentials: { client } }))).toEqual([]);
  expect(server.requests.at(-1).headers.authorization).toBe("Bearer opaque");
});

test("credentials follow no redirect", async () => {
  const elsewhere = await scripted();
  const redirect = { status: 307, headers: { location: elsewhere.url } };
  const server = await scripted(redirect, redirect);
  await expect(listClusters(contextFor(server, { credentials: { login } }))).rejects.toThrow("not followed");
  await expect(listClusters(contextFor(server))).rejects.toThrow("not followed");
  expect(elsewhere.requests).toEqual([]);
});
