import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { serveHttp } from "../../../providers/shared/simulator/http-server.js";
import { folderWith } from "../../bundle/fixtures/folders.js";
import { loadDescription } from "./load.js";

const referring = ($ref) => JSON.stringify({ openapi: "3.1.0", paths: { "/a": { $ref } } });
const load = async (files) => loadDescription(join(await folderWith(files), "api/spec.yaml"));

it("follows references to other files and back, in YAML as people save it", async () => {
  const { paths } = await load({
    "api/spec.yaml":
      "\ufeffswagger: 2.0\r\nbase: &b { day: 2020-01-01 }\r\nown: { <<: *b }\r\npaths:\r\n  /a: { $ref: 'my parts/a.json#/it' }\r\n",
    "api/my parts/a.json": JSON.stringify({
      it: { back: { $ref: "../spec.yaml#/own" }, self: { $ref: "#/it" }, example: { $ref: "/etc/passwd" } },
    }),
  });
  expect(paths["/a"].back).toEqual({ day: "2020-01-01" });
  expect(paths["/a"].self).toBe(paths["/a"]);
});

it.each([
  ["../secret.yaml", "leaves the description's folder"],
  ["%2e%2e/secret.yaml", "leaves the description's folder"],
  ["../api-2/a.yaml", "leaves the description's folder"],
  ["https://elsewhere.invalid/a.yaml", "leaves the description's folder"],
  ["#/components/nothing", "does not exist"],
  ["absent.yaml", "cannot be read"],
])("refuses the reference %s, by its place", async (target, problem) => {
  await expect(load({ "api/spec.yaml": referring(target), "secret.yaml": "{}" })).rejects.toThrow(
    `at #/paths/~1a refers to "${target}", which ${problem}`,
  );
});

it("refuses a link out of the folder", async () => {
  const dir = await folderWith({ "api/spec.yaml": referring("link.yaml"), "secret.yaml": "{}" });
  symlinkSync("../secret.yaml", join(dir, "api/link.yaml"));
  await expect(loadDescription(join(dir, "api/spec.yaml"))).rejects.toThrow("is a link that leaves");
});

it("reads from a URL, and stays at its origin", async () => {
  const other = await serveHttp({ handle: () => expect.unreachable() });
  const pages = {
    "/v1/good": referring("../part"),
    "/part": '{ "summary": "Found" }',
    "/far": referring(other.url),
    "/local": referring("file:///a.yaml"),
  };
  const server = await serveHttp({ handle: ({ path }) => ({ json: JSON.parse(pages[path]) }) });
  onTestFinished(() => Promise.all([server.close(), other.close()]).then(() => {}));
  expect((await loadDescription(`${server.url}/v1/good?format=json`)).paths).toEqual({
    "/a": { summary: "Found" },
  });
  for (const path of ["/far", "/local"])
    await expect(loadDescription(server.url + path)).rejects.toThrow("leaves the description's origin");
});

const multiplying = Array.from(
  { length: 12 },
  (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`,
);

it.each([
  ["openapi: 3.0.0\npaths:\n  a: [\n  b: 1", /spec\.yaml:\d+:\d+ is not valid JSON or YAML/],
  ['{\n "openapi": "3.0.0"\n "paths": {} }', /spec\.yaml:3:\d+ is not valid/],
  ["<html></html>", /is not an OpenAPI description/],
  ["openapi: 4.0.0\npaths: {}", /has the version "4.0.0"/],
  ["openapi: 3.0.0\npaths: []", /at #\/paths must be an object/],
  ["[".repeat(100_000) + "]".repeat(100_000), /more than the limit of 100 levels/],
  ["a: &a [*a]", /more than the limit of 100 levels/],
  [`a0: &a0 1\n${multiplying.join("\n")}`, /more than the limit of 3000000 values/],
])("refuses broken description %#", async (text, message) => {
  await expect(load({ "api/spec.yaml": text })).rejects.toThrow(message);
});

it("refuses a file that is too large before it reads it", async () => {
  const path = join(await folderWith({ "spec.json": "" }), "spec.json");
  truncateSync(path, 2 ** 33);
  await expect(loadDescription(path)).rejects.toThrow("past the limit of 32 MiB");
});
