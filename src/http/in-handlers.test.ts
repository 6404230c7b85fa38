// What the client takes from the handler that calls it: its signal, its log, its masking and the provider's name.
import { harness, workspace } from "terrasmith/testing";
import { expect, onTestFinished, test } from "vitest";
import { describeSlowWith } from "../../test/support/tools.js";
import { ownPackage } from "../cli/support/own-package.js";
import plugin, { pool } from "./fixtures/provider.js";
import { failure, service } from "./fixtures/service.js";

/** Keeps one pool, and takes merge patches of it. */
async function pools() {
  let stored: object | undefined;
  const withoutNulls = (value) => JSON.parse(JSON.stringify(value, (_key, part) => part ?? undefined));
  const server = await service(({ method, json, headers }) => {
    if (json?.displayName === "echo") return { status: 400, json: { message: headers.authorization } };
    if (method === "POST") stored = { id: "p1", zone: "a", ...json };
    if (method === "PATCH")
      stored = withoutNulls({ ...stored, ...json, labels: { ...stored.labels, ...json.labels } });
    if (method === "DELETE") stored = undefined;
    return stored ? { json: stored } : { status: 404, json: {} };
  });
  const h = harness(plugin, { config: { url: server.url } });
  const patches = () => server.requests.filter(({ method }) => method === "PATCH").map(({ json }) => json);
  return { ...server, h, patches };
}

test("an update clears what was removed, and leaves what the service chose", async () => {
  const { h, patches } = await pools();
  const web = h.resource(pool);
  await web.apply({ display_name: "Web", labels: { a: "1", b: "2" } });
  expect((await web.apply({ labels: { b: "2" } })).state).toMatchObject({ zone: "a", labels: { b: "2" } });
  expect(patches()).toEqual([{ displayName: null, labels: { a: null } }]);
});

test("requests are logged, and a token that the client learned is masked", async () => {
  const { h, url } = await pools();
  const error = await failure(h.resource(pool).apply({ display_name: "echo" }));
  expect(error.message).toContain("answered 400: Bearer (sensitive value)");
  expect(JSON.stringify(h.logs)).toMatch(new RegExp(`POST ${url}/pools.*status\\W+400`));
  expect(JSON.stringify(h.logs)).not.toContain("learned-at-run-time");
});

test("an interrupt saves what a POST under way made", async () => {
  const { h, faults } = await pools();
  const web = h.resource(pool);
  faults.inject({ kind: "none", match: /POST/, onHit: () => h.interrupt() });
  await web.apply({}).catch(() => {});
  expect([faults.hits, web.state?.id, web.tainted]).toEqual([1, "p1", false]);
});

test("one handler's timeout ends its request, and not another's", async () => {
  const { h, faults, server } = await pools();
  const [hasty, patient] = [h.resource(pool), h.resource(pool)];
  await hasty.apply({ timeouts: { read: "1s" } });
  await patient.apply({});
  const closed = [];
  server.on("request", ({ socket }) => closed.push(new Promise((resolve) => socket.on("close", resolve))));
  faults.inject({ kind: "none", lasting: true, onHit: () => Promise.race(closed) });
  const [error, state] = await Promise.all([failure(hasty.refresh()), patient.refresh()]);
  expect([error.message, state.id]).toEqual([
    expect.stringContaining("Timed out after 1s during read"),
    "p1",
  ]);
});

describeSlowWith(["terraform"], "under the CLI", (cli) => {
  test("a bundled provider clears an attribute, and names itself with its version", async () => {
    const { url, requests, patches } = await pools();
    const providers = { acme: new URL("fixtures/provider.ts", import.meta.url) };
    const tf = await workspace({ cli, providers, env: { ACME_URL: url } });
    onTestFinished(() => tf.close());
    await tf.apply('resource "acme_pool" "a" { display_name = "Web" }');
    await tf.apply('resource "acme_pool" "a" {}');
    expect(patches()).toEqual([{ displayName: null }]);
    expect(requests[0].headers["user-agent"]).toMatch(
      new RegExp(`^terraform-provider-acme/${ownPackage.version} Terraform/1\\.\\S+ terrasmith$`),
    );
  });
});
