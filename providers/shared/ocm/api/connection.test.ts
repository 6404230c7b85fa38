import { expect, onTestFinished, test, vi } from "vitest";
import { serveConnectProxy } from "../../simulator/connect-proxy.js";
import { contextFor, scripted, simulator, skipPauses } from "../test/fixtures/service.js";
import { getCluster, listClusters, setDeleteProtection } from "./clusters.js";
import { readToken } from "./token.js";

const refusal = (status, code = `CLUSTERS-MGMT-${status}`) => ({ status, json: { code, reason: "No." } });

test.each([
  ["POST", 429, 3],
  ["POST", 503, 3],
  ["POST", 500, 1],
  ["POST", 400, 1],
  ["GET", 500, 3],
  ["GET", 400, 1],
  ["GET", 401, 1],
  ["GET", 403, 1],
  ["DELETE", 502, 3],
])("%s answered with %i is sent %i times", async (method, status, times) => {
  skipPauses();
  const server = await scripted(...Array(5).fill(refusal(status)));
  await expect(contextFor(server).client.request(method, "/clusters")).rejects.toThrow(`${status}: No.`);
  expect(server.requests).toHaveLength(times);
});

test("Retry-After is honoured", async () => {
  skipPauses();
  const server = await scripted({ ...refusal(429), headers: { "retry-after": "40" } }, { id: "1" });
  const start = Date.now();
  await getCluster(contextFor(server), "1");
  expect(Date.now() - start).toBeGreaterThanOrEqual(40_000);
});

test.each([
  [{ kind: "Error", id: "404", code: "CLUSTERS-MGMT-404", reason: "Not found" }],
  [{ id: 404, reason: "Not found" }],
])("the service's own 404 means gone: %j", async (json) => {
  expect(await getCluster(contextFor(await scripted({ status: 404, json })), "1")).toBeUndefined();
});

test.each([
  [{ status: 404, body: "<html><title>Not Found</title></html>" }, 'an HTML page titled "Not Found"'],
  [{ status: 404, json: { message: "no route" } }, "JSON of an unexpected shape"],
  [{ status: 404 }, "an empty body"],
  [refusal(404, "API-GATEWAY-404"), "404: No."],
  [refusal(401), "Check the provider's credentials"],
  [refusal(403), "has the right"],
  [{ status: 200, body: "<html>Sign in</html>" }, "an HTML page"],
  [{ status: 200, json: {} }, "id must be a string, but is missing. Check that the provider's url"],
])("%j does not mean gone", async (reply, message) => {
  skipPauses();
  await expect(getCluster(contextFor(await scripted(reply, reply, reply)), "1")).rejects.toThrow(message);
});

test("a gateway's 404 in JSON of its own is tried again", async () => {
  skipPauses();
  const server = await scripted({ status: 404, json: { message: "no route" } }, { id: "1" });
  expect((await getCluster(contextFor(server), "1")).id).toBe("1");
});

test("a change of protection is tried again after a 500", async () => {
  skipPauses();
  const server = await scripted(refusal(500), { enabled: true });
  await setDeleteProtection(contextFor(server), "1", true);
  expect(server.requests).toHaveLength(2);
});

test("a reply over 32 MiB is refused at once", async () => {
  const server = await scripted({ status: 200, body: Buffer.alloc(32 * 2 ** 20 + 1) });
  await expect(getCluster(contextFor(server), "1")).rejects.toThrow("larger than the limit");
  expect(server.requests).toHaveLength(1);
});

test("a path in the URL is dropped, and an id stays one segment", async () => {
  const server = await scripted({ id: "1" });
  const context = contextFor({ ...server, url: `${server.url}/some/path` });
  await getCluster(context, "a/b?c#d é");
  await expect(getCluster(context, "..")).rejects.toThrow("cannot be the identifier");
  expect(server.requests.map(({ path }) => path)).toEqual([
    "/api/clusters_mgmt/v1/clusters/a%2Fb%3Fc%23d%20%C3%A9",
  ]);
});

test("a private authority is trusted only when given", async () => {
  const ocm = await simulator({ tls: true });
  await expect(listClusters(contextFor(ocm))).rejects.toThrow("TLS handshake failed");
  expect(await listClusters(contextFor(ocm, { tls: { ca: ocm.ca } }))).toEqual([]);
  expect(await listClusters(contextFor(ocm, { tls: { insecure: true } }))).toEqual([]);
});

test("HTTPS_PROXY carries both the sign-in and the API", async () => {
  const [ocm, proxy] = await Promise.all([simulator({ tls: true }), serveConnectProxy()]);
  vi.stubEnv("HTTPS_PROXY", proxy.url);
  onTestFinished(() => proxy.close());
  onTestFinished(() => void vi.unstubAllEnvs());
  const [url, tokenUrl] = [ocm.url, ocm.tokenUrl].map((url) => url.replace("127.0.0.1", "proxied.localhost"));
  const credentials = { token: readToken(ocm.sso.refreshToken()) };
  await listClusters(contextFor({ url, tokenUrl }, { credentials, tls: { ca: ocm.ca } }));
  expect(proxy.tunnels).toEqual([new URL(tokenUrl).host, new URL(url).host]);
});
