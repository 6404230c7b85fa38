import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { ClusterAccess, loadKubeconfig, parseKubeconfig } from "./index.js";
import { findPod } from "./pod.js";

const root = mkdtempSync(join(tmpdir(), "terrasmith-kubeconfig-"));
afterAll(() => rmSync(root, { recursive: true }));

function save(name, text) {
  const path = join(root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const config = (name, host = name) => `current-context: ${name}
contexts:
- name: ${name}
  context: { cluster: ${name}, user: ${name} }
clusters:
- name: ${name}
  cluster:
    server: https://${host}.test:6443
users:
- name: ${name}
  user:
    token: MARKER-${name}
`;
const server = (kubeconfig, context?) => new ClusterAccess(kubeconfig, context).server;

describe("choosing files", () => {
  const [a, b, otherA] = [save("a", config("a")), save("b", config("b")), save("a2", config("a", "other"))];
  save("home/.kube/config", config("home"));
  const HOME = join(root, "home");

  test("takes the named file, then KUBECONFIG, then the one in the home folder", async () => {
    expect(server(await loadKubeconfig(a, { HOME, KUBECONFIG: b }))).toBe("https://a.test:6443");
    expect(server(await loadKubeconfig(undefined, { HOME, KUBECONFIG: b }))).toBe("https://b.test:6443");
    expect(server(await loadKubeconfig(undefined, { HOME, KUBECONFIG: "" }))).toBe("https://home.test:6443");
    expect(server(await loadKubeconfig("~/.kube/config", { HOME }))).toBe("https://home.test:6443");
  });

  test("merges a list: the first to set a name wins, and missing or empty files are skipped", async () => {
    const KUBECONFIG = [join(root, "missing"), "", save("empty", ""), a, b, otherA, a].join(delimiter);
    const merged = await loadKubeconfig(undefined, { HOME, KUBECONFIG });
    expect([server(merged), server(merged, "b")]).toEqual(["https://a.test:6443", "https://b.test:6443"]);
  });

  test("never falls back to another cluster when the file is missing", async () => {
    const missing = join(root, "missing");
    await expect(loadKubeconfig(missing, { HOME, KUBECONFIG: a })).rejects.toThrow(
      `no kubeconfig at ${missing}`,
    );
    await expect(loadKubeconfig(undefined, { HOME, KUBECONFIG: missing })).rejects.toThrow(
      "no kubeconfig at",
    );
    await expect(loadKubeconfig(root, { HOME })).rejects.toThrow("Cannot read the kubeconfig");
  });
});

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text) => `\uFEFF${text}`],
  ["indentation", (text) => text.replace(/^/gm, "    ")],
  ["a document marker and comments", (text) => `# prod\n---\n${text}\n\n`],
  ["a document marker at the end", (text) => `${text}---\n`],
  ["null sections", (text) => `preferences: {}\nextensions: null\n${text}`],
])("reads a file with %s", async (name, change) => {
  const text = change(config("a"));
  for (const kubeconfig of [parseKubeconfig(text), await loadKubeconfig(save(name, text))]) {
    const access = new ClusterAccess(kubeconfig);
    expect(access.server).toBe("https://a.test:6443");
    expect((await access.credentials()).headers).toEqual({ authorization: "Bearer MARKER-a" });
  }
});

test.each(["localhost:8001", "10.0.0.1:8080/", "[::1]:8001", "api.test"])(
  "takes the server %s for plain HTTP, as kubectl does",
  async (host) => {
    const access = new ClusterAccess(
      parseKubeconfig(config("a").replace("https://a.test:6443", `"${host}"`)),
    );
    expect(access.server).toBe(`http://${host.replace("/", "")}`);
    expect((await access.credentials()).headers).toEqual({});
  },
);

describe("inside a pod", () => {
  const env = {
    HOME: join(root, "nobody"),
    KUBERNETES_SERVICE_HOST: "fd00::1",
    KUBERNETES_SERVICE_PORT: "6443",
  };
  const account = dirname(save("account/token", "pod-token"));
  const pod = findPod(env, account);
  const access = (text, context?) => new ClusterAccess(parseKubeconfig(text), context, pod);

  test("the service account stands in for a kubeconfig that is absent or names no server", async () => {
    for (const one of [
      new ClusterAccess(await loadKubeconfig(undefined, env, pod), undefined, pod),
      access(""),
      access("{ current-context: a, contexts: [{ name: a, context: { namespace: b } }] }"),
      access(config("a").replace(/server: .*/, 'server: ""')),
    ]) {
      expect(one).toMatchObject({ server: "https://[fd00::1]:6443", isOwnPod: true });
      expect((await one.credentials()).headers).toEqual({ authorization: "Bearer pod-token" });
    }
  });

  test("it stands in for no server, file or name that was asked for", async () => {
    expect(access(config("a"))).toMatchObject({ server: "https://a.test:6443", isOwnPod: false });
    expect(() => access("", "prod")).toThrow('no context "prod"');
    expect(() => access(config("a").replace("cluster: a,", "cluster: b,"))).toThrow('no cluster "b"');
    expect(() => access(config("a").replace("current-context: a", ""))).toThrow("no current-context");
    const missing = join(root, "missing");
    await expect(loadKubeconfig(missing, env, pod)).rejects.toThrow("no kubeconfig at");
    await expect(loadKubeconfig(undefined, { ...env, KUBECONFIG: missing }, pod)).rejects.toThrow(
      "no kubeconfig at",
    );
  });

  test("there is no pod without both the variables and a token", () => {
    expect([findPod({}, account), findPod(env, root)]).toEqual([undefined, undefined]);
  });
});

const aliases = Array.from({ length: 9 }, (_, i) => `k${i + 1}: &k${i + 1} [${`*k${i},`.repeat(9)}]`);

test.each([
  [config("a").replace("MARKER-a", '"MARKER-a'), /not valid YAML: a quoted text is not closed.* on line 13/],
  [config("a").replace("MARKER-a", "*MARKER"), /alias that cannot be resolved/],
  [`k0: &k0 x\n${aliases.join("\n")}`, /more than 1000 aliases/],
  [`${config("a")}- name: a\n`, /two users named "a"/],
  [`${config("a")}---\n${config("b")}`, /more than one YAML document/],
  [btoa(config("a")), /must be a YAML mapping/],
  [Buffer.from(config("a"), "utf16le").toString(), /Save it as UTF-8/],
  ["#".repeat(17 << 20), /limit of 16 MiB/],
  [config("a").replace("current-context: a", ""), /no current-context. Its contexts are: a\./],
  [config("a").replace("context: a", "context: b"), /no context "b" .* Its contexts are: a\./],
  [config("a").replace("cluster: a,", "cluster: b,"), /no cluster "b"/],
  [
    config("a").replace("https://", "").replace("6443", "6443/k8s"),
    /server of cluster "a" in kubeconfig must be a URL/,
  ],
  [config("a").replace("https", "ftp"), /server of cluster "a" in kubeconfig must be a URL/],
  [
    config("a").replace("    server", "    proxy-url: socks4://me:MARKER@proxy.test\n    server"),
    /proxy-url of cluster "a" in kubeconfig must be an http/,
  ],
])("refuses bad kubeconfig %# without quoting it", (text, message) => {
  expect(() => server(parseKubeconfig(text))).toThrow(message);
  expect(() => server(parseKubeconfig(text))).not.toThrow(/MARKER/);
});

test("a damaged kubeconfig is read, or refused with a message about the kubeconfig", () => {
  const text = config("a");
  const junk = fc.string({ unit: fc.constantFrom(..."\n\t :-[]{}&*!|>'\"#%0a") });
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(20), junk, (at, length, inserted) => {
      try {
        server(parseKubeconfig(text.slice(0, at) + inserted + text.slice(at + length)));
      } catch (error) {
        expect(error.message).toContain("kubeconfig");
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
