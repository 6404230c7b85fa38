import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { sendOnce } from "../../../test/support/send-once.js";
import { loopbackCertificates } from "../simulator/certificates.js";
import { serveHttp } from "../simulator/http-server.js";
import { ClusterAccess, parseKubeconfig } from "./index.js";

const folder = mkdtempSync(join(tmpdir(), "terrasmith-access-"));
afterAll(() => rmSync(folder, { recursive: true }));

function access(user, cluster = {}) {
  const text = JSON.stringify({
    "current-context": "c",
    contexts: [{ name: "c", context: { cluster: "c", user: "u" } }],
    clusters: [{ name: "c", cluster: { server: "https://c.test/k8s/clusters/c/", ...cluster } }],
    users: [{ name: "u", user }],
  });
  return new ClusterAccess(parseKubeconfig(text, join(folder, "config")));
}
const authorization = async (one) => (await one.credentials()).headers.authorization;
const { ca, client, server } = await loopbackCertificates();
const clientPair = (cert, key) => ({ "client-certificate-data": btoa(cert), "client-key-data": btoa(key) });

test("reads TLS settings inline, or from files beside the kubeconfig", async () => {
  writeFileSync(join(folder, "ca.crt"), `\uFEFF${ca.replace(/^/gm, "  ").replaceAll("\n", "\r\n")}`);
  const one = access(clientPair(client.cert, client.key), {
    "certificate-authority": "ca.crt",
    "tls-server-name": "api",
    "proxy-url": "http://proxy.test",
  });
  expect(one).toMatchObject({ server: "https://c.test/k8s/clusters/c", proxy: "http://proxy.test" });
  expect(await one.credentials()).toEqual({
    tls: { ca: ca, cert: client.cert, key: client.key, serverName: "api", insecure: false },
    headers: {},
  });
});

test("reads a token file again for every request", async () => {
  const one = access({ tokenFile: "token" });
  for (const token of ["first", "second"]) {
    writeFileSync(join(folder, "token"), `${token}\r\n`);
    expect(await authorization(one)).toBe(`Bearer ${token}`);
  }
});

test("takes the token beside a token file only while the file gives none", async () => {
  const one = access({ tokenFile: "rotated", token: "inline" });
  expect(await authorization(one)).toBe("Bearer inline");
  writeFileSync(join(folder, "rotated"), "\n");
  expect(await authorization(one)).toBe("Bearer inline");
  writeFileSync(join(folder, "rotated"), "fresh");
  expect(await authorization(one)).toBe("Bearer fresh");
});

test("does not go on as somebody else when the token file is empty or missing", async () => {
  writeFileSync(join(folder, "empty"), "");
  const exec = { command: "echo", args: ['{"status":{"token":"another"}}'] };
  await expect(authorization(access({ tokenFile: "empty", exec }))).rejects.toThrow(
    /tokenFile of user "u" .* a file that holds a token/,
  );
  await expect(authorization(access({ tokenFile: "absent", exec }))).rejects.toThrow(
    "Cannot read the tokenFile",
  );
});

test("impersonates names in UTF-8", async () => {
  const api = await serveHttp({ handle: () => ({ json: {} }) });
  onTestFinished(api.close);
  const { headers } = await access({ as: "josé", "as-groups": ["運用"] }).credentials();
  await sendOnce({ url: api.url, headers });
  const received = (name) => Buffer.from(api.requests[0].headers[name], "latin1").toString();
  expect([received("impersonate-user"), received("impersonate-group")]).toEqual(["josé", "運用"]);
});

test("sends passwords, stored OIDC tokens and impersonation, but no credentials over plain HTTP", async () => {
  expect(await authorization(access({ username: "me", password: "pw" }))).toBe(`Basic ${btoa("me:pw")}`);
  const oidc = { name: "oidc", config: { "id-token": "jwt" } };
  expect(await authorization(access({ "auth-provider": oidc }))).toBe("Bearer jwt");
  expect(await authorization(access({ token: "t" }, { server: "http://c.test" }))).toBeUndefined();
  const user = { as: "bob", "as-groups": ["a", "b"], "as-user-extra": { "acme.test/team": ["x"] } };
  expect((await access(user).credentials()).headers).toEqual({
    "impersonate-user": "bob",
    "impersonate-group": ["a", "b"],
    "impersonate-extra-acme.test%2Fteam": ["x"],
  });
});

test.each([
  [{ token: "a\nb" }, {}, /token of user "u" .* one line/],
  [{ "auth-provider": { name: "gcp" } }, {}, /gke-gcloud-auth-plugin/],
  [{ "client-certificate-data": client.cert }, {}, /client-certificate-data .* base64 of PEM/],
  [{ "client-certificate-data": btoa(client.cert) }, {}, /client-key of user "u"/],
  [
    {},
    { "certificate-authority-data": btoa(ca).slice(0, 200) },
    /authority-data of cluster "c" .* cut short/,
  ],
  [clientPair(client.cert, client.cert), {}, /client-key-data of user "u" .* PEM private key/],
  [clientPair(client.cert, server.key), {}, /client-key of user "u" .* key of its client certificate/],
  [{}, { "certificate-authority": "absent" }, /Cannot read the certificate-authority file/],
  [{}, { "certificate-authority-data": btoa(ca), "insecure-skip-tls-verify": true }, /must be false/],
])("refuses bad credentials %#", (user, cluster, message) =>
  expect(access(user, cluster).credentials()).rejects.toThrow(message),
);

describe("a credential plugin", () => {
  let count = 0;
  function plugin(script, more = {}) {
    const command = `./plugin-${++count}`;
    writeFileSync(join(folder, command), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return access({ exec: { apiVersion: "client.authentication.k8s.io/v1", command, ...more } });
  }

  test("is found beside the kubeconfig and gets its arguments, variables and the cluster", async () => {
    const info = join(folder, "info");
    const one = plugin(
      `printf %s "$KUBERNETES_EXEC_INFO" > "$OUT"; printf '{"status":{"token":"%s"}}' "$1"`,
      {
        args: ["$HOME;x"],
        env: [{ name: "OUT", value: info }],
        provideClusterInfo: true,
      },
    );
    expect(await authorization(one)).toBe("Bearer $HOME;x");
    expect(JSON.parse(readFileSync(info, "utf8"))).toEqual({
      apiVersion: "client.authentication.k8s.io/v1",
      kind: "ExecCredential",
      spec: { interactive: false, cluster: { server: "https://c.test/k8s/clusters/c/" } },
    });
  });

  test("runs again only when its credential has expired or been refused", async () => {
    const lasting = plugin(`echo '{"status":{"token":"'$$'"}}'`);
    const first = await authorization(lasting);
    expect(await authorization(lasting)).toBe(first);
    lasting.forget();
    expect(await authorization(lasting)).not.toBe(first);

    const expired = plugin(`echo '{"status":{"token":"'$$'","expirationTimestamp":"2020-01-01T00:00:00Z"}}'`);
    expect(await authorization(expired)).not.toBe(await authorization(expired));
  });

  test("may leave a helper running that holds its standard error", async () => {
    const pidFile = join(folder, "helper");
    const helper = `sleep 600 >/dev/null & echo $! >> "${pidFile}"`;
    onTestFinished(() => {
      // An empty line must not become pid 0, which is the whole process group.
      for (const pid of readFileSync(pidFile, "utf8").match(/^[1-9]\d*$/gm) ?? []) process.kill(Number(pid));
    });
    expect(await authorization(plugin(`${helper}; echo '{"status":{"token":"t"}}'`))).toBe("Bearer t");
    await expect(plugin(`${helper}; echo 'Log in first.' >&2; exit 3`).credentials()).rejects.toThrow(
      "failed (3). Log in first.",
    );
  });

  test("can issue a client certificate", async () => {
    const one = plugin(`echo '{"status":{"clientCertificateData":"C","clientKeyData":"K"}}'`);
    expect((await one.credentials()).tls).toMatchObject({ cert: "C", key: "K" });
  });

  test.each([
    ["echo 'Log in first.' >&2; exit 3", {}, /failed \(3\)\. Log in first\.$/],
    ["echo MARKER", {}, /did not print an ExecCredential/],
    ["echo '{}'", {}, /neither a token nor a certificate/],
    ["exec yes", {}, /limit of 1 MiB/],
    ["", { command: "./absent", installHint: "Get it." }, /not found\. Get it\./],
    ["", { interactiveMode: "Always" }, /no terminal/],
  ])("fails clearly on %j %j", async (script, more, message) => {
    const error = await plugin(script, { args: ["MARKER"], ...more })
      .credentials()
      .catch((error) => error);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain("MARKER");
  });

  test("is stopped by the signal", () =>
    expect(plugin("exec sleep 600").credentials(AbortSignal.timeout(50))).rejects.toThrow(/timeout/));
});
