import { assertNoSecrets, harness, secretMarker, useClock } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import plugin from "../index.js";
import { serveArtifactorySearch } from "../test/fixtures/artifactory-search.js";
import { artifactoryItem } from "./artifactory-item.js";

const token = secretMarker("token");
const item = (name, modified, properties = {}, path = "vault/1.20") => ({
  repo: "builds-local",
  path,
  name,
  type: "file",
  size: 5_000_000_000,
  sha256: `sum-of-${modified}`,
  modified,
  properties,
});
const items = [
  item("vault_1.20.0+ent.zip", "2025-01", { os: "linux" }),
  item("vault_1.20.1+ent.zip", "2025-03", { os: "linux" }),
  item("vault_1.20.1_mac.zip", "2025-04", { os: "darwin" }),
  item('odd "name".txt', "2025-02", {}, "."),
];

async function setUp() {
  const server = await serveArtifactorySearch(token, items);
  onTestFinished(server.close);
  const h = harness(plugin);
  const read = (config) => h.read(artifactoryItem, { host: server.host, token, ...config });
  const names = async (config) => (await read(config)).results.map(({ name }) => name);
  return { server, h, read, names };
}

it("finds items by patterns and properties, newest first", async () => {
  const { server, read } = await setUp();
  const { id, results } = await read({
    repo: "builds-*",
    path: "",
    name: "*.zip\n",
    properties: { os: "lin?x" },
  });
  expect(id).toBe("static");
  expect(results).toEqual([
    {
      name: "vault_1.20.1+ent.zip",
      type: "file",
      url: `${server.host}/builds-local/vault/1.20/vault_1.20.1+ent.zip`,
      sha256: "sum-of-2025-03",
      size: "5000000000",
    },
    expect.objectContaining({ name: "vault_1.20.0+ent.zip" }),
  ]);
});

it("signs in with an API key, and drops the white space around it", async () => {
  const { server, names } = await setUp();
  expect(await names({ username: "ci", token: `${token}\r\n`, name: "*mac*" })).toEqual([
    "vault_1.20.1_mac.zip",
  ]);
  expect(server.requests[0].headers.authorization).toMatch(/^Basic /);
});

it.each([undefined, 'items.find({"name": {"$match": "{{ .Name }}"}})'])(
  "keeps a pattern as text (%#)",
  async (query_template) => {
    const { server, read } = await setUp();
    const { results } = await read({ query_template, name: 'odd "name".*' });
    expect(results.map(({ url }) => url)).toEqual([`${server.host}/builds-local/odd "name".txt`]);
    await expect(read({ query_template, name: 'x"}, "name": {"$match": "*' })).rejects.toThrow("has no item");
  },
);

it("sends a query of the user's own, saved with CRLF and a byte order mark", async () => {
  const { server, names } = await setUp();
  const query_template = [
    '\uFEFF  items.find({"$or": [{"@os": "{{ .Properties.os }}"}, {"path": "."}]})',
    '  .include("*").sort({"$desc": ["modified"]}).limit({{ .Limit }})',
  ].join("\r\n");
  expect(await names({ query_template, properties: { os: "linux" } })).toEqual(["vault_1.20.1+ent.zip"]);
  expect(server.requests[0].headers["content-length"]).toBe(`${server.requests[0].text.trim().length}`);
});

it.each([
  [{ name: "absent" }, /no item that matches.*"\$match":"absent"/s],
  [{ query_template: "{{ if .Repo }}" }, /query_template cannot be filled in: \{\{ if \}\} has no/],
  [{ query_template: "items.find(" }, /400: Failed to parse query/],
  [{ host: "artifacts.invalid" }, /host.*must be a URL/s],
])("explains a failure (%#)", async (config, message) => {
  await expect((await setUp()).read(config)).rejects.toThrow(message);
});

it("says which setting to check, and keeps a refused token out of the error and the log", async () => {
  const { server, h, read } = await setUp();
  await expect(read({ host: server.url })).rejects.toThrow("usually ends in /artifactory");
  const wrong = secretMarker("wrong");
  const errors = await Promise.all(
    [undefined, "ci"].map((username) => read({ token: wrong, username }).catch(String)),
  );
  for (const error of errors) expect(error).toMatch(/Bad credentials.*Check token/s);
  assertNoSecrets([token, wrong], { errors, log: h.logs });
});

it.each(["cut-before", "cut-after", "truncate", "throttle", "server-error"])(
  "asks again after %s",
  async (kind) => {
    const { server, names } = await setUp();
    onTestFinished(
      useClock({
        pause: (_time, wake) => clearImmediate.bind(null, setImmediate(wake)),
        limit: () => () => {},
      }),
    );
    server.faults.inject({ kind });
    expect(await names({ name: "*mac*" })).toEqual(["vault_1.20.1_mac.zip"]);
    expect(server.faults.hits).toBe(1);
  },
);
