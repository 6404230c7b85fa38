import { createHash, X509Certificate } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { loopbackCertificates } from "../../simulator/certificates.js";
import { serveConnectProxy } from "../../simulator/connect-proxy.js";
import { serveHttp } from "../../simulator/http-server.js";
import { fetchThumbprint } from "./thumbprint.js";

const { ca, server } = await loopbackCertificates();
const sha1 = (pem) => createHash("sha1").update(new X509Certificate(pem).raw).digest("hex");

async function lookUp(chain, tls = { ca }, host = "127.0.0.1") {
  const issuer = await serveHttp({ tls: { key: server.key, cert: chain }, handle: () => ({}) });
  onTestFinished(() => issuer.close());
  const context = { client: { tls }, signal: new AbortController().signal };
  return fetchThumbprint(context, `https://${host}:${issuer.port}/cluster`);
}

test("it is that of the root, when the server sends one", async () => {
  const { client: stray } = await loopbackCertificates();
  expect(await lookUp(server.cert + ca + stray.cert)).toBe(sha1(ca));
});

test("it is that of the last certificate sent, not of a root from the local store", async () => {
  expect(await lookUp(server.cert)).toBe(sha1(server.cert));
});

test("a chain that is not trusted gives none", async () => {
  await expect(lookUp(server.cert + ca, {})).rejects.toThrow(/self.signed/);
});

test("the look-up goes through HTTPS_PROXY", async () => {
  const proxy = await serveConnectProxy({ credentials: "ann:p@ss" });
  onTestFinished(() => proxy.close());
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("HTTPS_PROXY", proxy.url);
  await expect(lookUp(server.cert + ca, { ca }, "proxied.localhost")).rejects.toThrow("answered 407");
  vi.stubEnv("HTTPS_PROXY", proxy.url.replace("//", "//ann:p%40ss@"));
  expect(await lookUp(server.cert + ca, { ca }, "proxied.localhost")).toBe(sha1(ca));
  expect(proxy.tunnels).toHaveLength(1);
});
