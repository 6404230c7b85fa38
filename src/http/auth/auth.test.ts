import { expect, onTestFinished, test, vi } from "vitest";
import { failure, manualClock, scripted, service } from "../fixtures/service.js";
import { auth, jsonClient } from "../index.js";

test.each([
  [auth.bearer(" abc\n"), { authorization: "Bearer abc" }, ""],
  [auth.basic("me", "pä:ss"), { authorization: "Basic bWU6cMOkOnNz" }, ""],
  [auth.apiKey("abc\r\n", { header: "X-Key" }), { "x-key": "abc" }, ""],
  [auth.apiKey("a&c", { query: "key" }), {}, "key=a%26c"],
])("fixed credentials are sent, and not again after a 401, way %#", async (way, headers, query) => {
  const { client, requests } = await scripted([{ status: 401 }], { auth: way });
  await expect(client.get("/")).rejects.toThrow("Check the provider's credentials.");
  expect(requests).toMatchObject([{ headers }]);
  expect(`${requests[0].query}`).toBe(query);
});

test("a login in the URL is basic authentication, and is in no message", async () => {
  const { url, requests } = await scripted([{ status: 403 }]);
  const error = await failure(jsonClient({ url: url.replace("//", "//me:p%40ss@") }).get("/"));
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa("me:p@ss")}`);
  expect(error.message).toContain(`GET ${url}/ answered`);
});

async function signedIn(options = {}) {
  let issued = 0;
  const accepted = new Set();
  const tokens = await service(() => {
    accepted.add(`Bearer token-${++issued}`);
    return { json: { access_token: `token-${issued}`, expires_in: "600" } };
  });
  const client = { tokenUrl: `${tokens.url}/token`, clientId: "robot", clientSecret: "s+cr/t", ...options };
  const api = await service(
    ({ headers }) => (accepted.has(headers.authorization) ? { json: {} } : { status: 401 }),
    {
      auth: auth.oauth(client),
    },
  );
  const ask = (times) => Promise.all(Array.from({ length: times }, () => api.client.post("/", {})));
  return { tokens, api, accepted, ask };
}

test("OAuth signs in once for all, and once more however many get a 401", async () => {
  const { tokens, accepted, ask } = await signedIn({ scopes: ["a", "b"], parameters: { audience: "api" } });
  await ask(20);
  expect(tokens.requests).toMatchObject([
    {
      path: "/token",
      headers: { authorization: `Basic ${btoa("robot:s%2Bcr%2Ft")}` },
      text: "grant_type=client_credentials&scope=a+b&audience=api",
    },
  ]);
  accepted.clear();
  await ask(20);
  expect(tokens.requests).toHaveLength(2);
});

test("a 401 that comes after the renewal causes no other", async () => {
  const { tokens, api, accepted, ask } = await signedIn();
  await ask(1);
  accepted.clear();
  api.faults.inject({ kind: "none", onHit: () => ask(1) });
  await ask(1);
  expect(tokens.requests).toHaveLength(2);
});

test("a token is renewed before it expires, and a new one that is refused ends the request", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const { tokens, api, ask } = await signedIn({ inBody: true });
  for (const seconds of [0, 500, 50]) {
    vi.setSystemTime(Date.now() + seconds * 1000);
    await ask(1);
  }
  expect([tokens.requests.length, api.requests.length]).toEqual([2, 3]);
  expect(tokens.requests[0].text).toContain("client_id=robot&client_secret=s%2Bcr%2Ft");

  api.faults.inject({ kind: "expired", lasting: true });
  expect(await failure(ask(1))).toMatchObject({ status: 401 });
  expect(api.faults.hits).toBe(2);
});

test.each([
  [404, 1],
  [503, 4],
])("the token endpoint's %i is not the service's, and has %i attempts in all", async (status, attempts) => {
  manualClock();
  const tokens = await scripted([{ status, json: { error: "no_realm" } }]);
  const way = auth.oauth({ tokenUrl: tokens.url, clientId: "a", clientSecret: "b" });
  const { client, requests } = await scripted([{ json: {} }], { auth: way });
  const error = await failure(client.find("/"));
  expect(error).toMatchObject({ failure: "sign-in", notFound: false, uncertain: false, status: undefined });
  expect(error.message).toMatch(/^Could not sign in.\n.*no_realm/);
  expect([tokens.requests.length, requests.length]).toEqual([attempts, 0]);
});

test("a sign-in goes on while any request waits for it, and is stopped after the last", async () => {
  const signals = [];
  const credentials = ({ signal }) => new Promise(() => signals.push(signal));
  const { client } = await scripted([], { auth: { credentials } });
  const stops = [new AbortController(), new AbortController()];
  const requests = stops.map(({ signal }) => failure(client.get("/", { signal })));
  await expect.poll(() => signals.length).toBe(1);
  const states = [];
  for (const [index, stop] of stops.entries()) {
    stop.abort();
    await requests[index];
    states.push(signals[0].aborted);
  }
  expect([states, signals.length]).toEqual([[false, true], 1]);
});
