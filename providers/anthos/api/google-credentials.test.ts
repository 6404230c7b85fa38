import { createVerify, generateKeyPairSync } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { serveHttp } from "../../shared/simulator/http-server.js";
import { defaultCredentials } from "./google-credentials.js";

const folder = mkdtempSync(join(tmpdir(), "terrasmith-google-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

// Should the library ever pass over the transport that it is given, its request ends here and not at Google.
const deadEnd = await serveHttp({ handle: () => ({ status: 403 }) });
afterAll(() => deadEnd.close());
beforeEach(() => void vi.stubEnv("HTTPS_PROXY", deadEnd.url));

function name(text) {
  writeFileSync(join(folder, "credentials.json"), text);
  vi.stubEnv("GOOGLE_APPLICATION_CREDENTIALS", join(folder, "credentials.json"));
}

/** Opens no socket, so it is safe for the credentials whose token URL is Google's. */
function tokenService() {
  const reply = (count) => JSON.stringify({ access_token: `token-${count}`, expires_in: 3600 });
  const request = vi.fn(async () => ({
    status: 200,
    headers: { "content-type": "application/json" },
    text: reply(request.mock.calls.length),
  }));
  return { request };
}

function externalAccount(url) {
  writeFileSync(join(folder, "subject"), "subject-token");
  const source = { token_url: url, credential_source: { file: join(folder, "subject") } };
  return JSON.stringify({ type: "external_account", audience: "pool", subject_token_type: "jwt", ...source });
}

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const private_key = privateKey.export({ type: "pkcs8", format: "pem" });
const serviceAccount = JSON.stringify(
  { type: "service_account", client_email: "a@b.test", private_key },
  null,
  2,
);

test.each([
  ["as Google writes it", serviceAccount],
  ["saved on Windows", `\uFEFF${serviceAccount.replaceAll("\n", "\r\n")}\r\n`],
])("a service account key %s signs its own token", async (_how, text) => {
  name(text);
  const http = tokenService();
  const { authorization } = await defaultCredentials(http).headers();
  const [header, claims, signature] = authorization.replace("Bearer ", "").split(".");
  expect(createVerify("SHA256").update(`${header}.${claims}`).verify(publicKey, signature, "base64url")).toBe(
    true,
  );
  expect(JSON.parse(Buffer.from(claims, "base64url"))).toMatchObject({
    iss: "a@b.test",
    scope: "https://www.googleapis.com/auth/cloud-platform",
  });
  expect(http.request).not.toHaveBeenCalled();
});

test("gcloud's login is exchanged once, again after a refusal, and names its quota project", async () => {
  const login = {
    type: "authorized_user",
    client_id: "c",
    client_secret: "s",
    refresh_token: "r",
    quota_project_id: "q",
  };
  mkdirSync(join(folder, "gcloud"));
  writeFileSync(join(folder, "gcloud", "application_default_credentials.json"), JSON.stringify(login));
  vi.stubEnv("CLOUDSDK_CONFIG", join(folder, "gcloud"));
  const http = tokenService();
  const credentials = defaultCredentials(http);

  await credentials.headers();
  expect(await credentials.headers()).toEqual({
    authorization: "Bearer token-1",
    "x-goog-user-project": "q",
  });
  expect(http.request.mock.calls[0][0].body).toContain("refresh_token=r");
  credentials.forget();
  expect((await credentials.headers()).authorization).toBe("Bearer token-2");
});

test("impersonation goes through the provider's own transport at both steps", async () => {
  const json = {
    access_token: "source",
    expires_in: 3600,
    accessToken: "target",
    expireTime: "2100-01-01T00:00:00Z",
  };
  const service = await serveHttp({ handle: () => ({ json }) });
  onTestFinished(() => service.close());
  name(
    JSON.stringify({
      type: "impersonated_service_account",
      endpoint: service.url,
      service_account_impersonation_url: `${service.url}/a@b.test:generateAccessToken`,
      source_credentials: JSON.parse(externalAccount(service.url)),
    }),
  );
  expect(await defaultCredentials().headers()).toEqual({ authorization: "Bearer target" });
  expect(service.requests.at(-1).headers.authorization).toBe("Bearer source");
});

test("a token exchange follows no redirect", async () => {
  const elsewhere = await serveHttp({ handle: () => ({ json: { access_token: "stolen" } }) });
  const sts = await serveHttp({ handle: () => ({ status: 307, headers: { location: elsewhere.url } }) });
  onTestFinished(() => Promise.all([elsewhere.close(), sts.close()]));
  name(externalAccount(sts.url));
  await expect(defaultCredentials().headers()).rejects.toThrow("Could not get Google credentials");
  expect(sts.requests[0].text).toContain("subject-token");
  expect(elsewhere.requests).toEqual([]);
});

test.each([
  ["a damaged file", () => name('{"private_key": MARKER}'), /is not a JSON object/],
  ["a missing file", () => vi.stubEnv("GOOGLE_APPLICATION_CREDENTIALS", join(folder, "absent")), /ENOENT/],
  [
    "the key in place of its path",
    () => vi.stubEnv("GOOGLE_APPLICATION_CREDENTIALS", '{"a":"MARKER"}'),
    /path, not/,
  ],
])("says what is wrong with %s, and quotes none of it", async (_what, arrange, cause) => {
  arrange();
  const error = await defaultCredentials(tokenService())
    .headers()
    .catch((error) => error);
  expect(error.message).toContain("Set the provider's access_token or GOOGLE_APPLICATION_CREDENTIALS");
  expect(error.cause.message).toMatch(cause);
  expect(error.cause.message).not.toContain("MARKER");
});
