// The simulator shares the generated codecs, so these tests spell out Prodvana's field numbers by hand.
import { expect, onTestFinished, test } from "vitest";
import { loopbackCertificates } from "../../shared/simulator/certificates.js";
import { serveGrpc, unary } from "../../shared/simulator/grpc-server.js";
import { ProdvanaClient } from "./client.js";

const { ca, server: tls } = await loopbackCertificates();
const { signal } = new AbortController();
const raw = { encode: (bytes) => ({ finish: () => bytes }), decode: (bytes) => Buffer.from(bytes) };

const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
/** A message from pairs of a field's number and its value: a number, text or another message. */
const message = (...fields) =>
  Buffer.concat(
    fields.map(([number, value]) =>
      typeof value === "number"
        ? Buffer.from([...varint(number * 8), ...varint(value)])
        : Buffer.from([...varint(number * 8 + 2), ...varint(value.length), ...Buffer.from(value)]),
    ),
  );

async function connect(replies) {
  const sent = {};
  const routes = Object.entries(replies).map(([name, reply]) =>
    unary(
      { path: `/prodvana.environment.EnvironmentManager/${name}`, request: raw, response: raw },
      (request) => {
        sent[name] = request;
        return reply;
      },
    ),
  );
  const { host, port, close } = await serveGrpc({ routes, tls });
  onTestFinished(close);
  return { sent, client: new ProdvanaClient({ host, port, ca, token: "t", onSecret: () => {} }) };
}

const ecs = { accessKey: "a", secretKey: "s", region: "r", assumeRoleArn: "o", clusterArn: "c" };
const ecsAuth = message([5, message([1, "a"], [2, "s"], [3, "r"], [4, "o"], [5, "c"])]);
const linked = message([1, 1], [3, "id"], [4, "url"], [5, "image"], [6, "x"], [6, "y"], [7, "token"]);
const cluster = (...fields) => message([1, message([1, "n"], [2, "id"], ...fields)]);
const label = (name, value) => [17, message([1, name], [2, value])];

test("links", async () => {
  const { client, sent } = await connect({ LinkCluster: linked });
  await client.linkEcs("n", ecs, signal);
  expect(sent.LinkCluster).toEqual(message([1, "n"], [2, ecsAuth], [6, 2], [7, 6]));
  const agent = await client.linkKubernetes("n", signal);
  expect(sent.LinkCluster).toEqual(message([1, "n"], [2, message([8, message([2, 1])])], [6, 1], [7, 6]));
  expect(agent).toEqual({ runtimeId: "id", url: "url", image: "image", args: ["x", "y"], token: "token" });
});

test("looks up the id when a link's reply has none", async () => {
  const { client } = await connect({ LinkCluster: message([1, 1]), GetCluster: cluster() });
  expect(await client.linkEcs("n", ecs, signal)).toMatchObject({ runtimeId: "id" });
});

test.each(["AKIA****", "••••", "AKIA…", "REDACTED", "<redacted>"])("takes %s for a mask", async (mask) => {
  const auth = message([5, message([1, Buffer.from(mask)], [2, Buffer.from(mask)], [3, "r"])]);
  const { client } = await connect({ GetCluster: cluster([7, 2], [11, auth]) });
  expect((await client.getRuntime("n", signal)).ecs).toEqual({ region: "r", assumeRoleArn: "" });
});

test("reports a refusal, with or without a reason", async () => {
  const { client } = await connect({ LinkCluster: message([2, "bad key"]) });
  await expect(client.linkEcs("n", ecs, signal)).rejects.toThrow('refused to link runtime "n": bad key');
  const mute = await connect({ LinkCluster: message() });
  await expect(mute.client.linkEcs("n", ecs, signal)).rejects.toThrow("it gave no reason");
});

test("reads a runtime", async () => {
  const location = message([1, "r2"], [2, "c2"]);
  const { client, sent } = await connect({
    GetCluster: cluster([7, 2], [8, location], [10, message(label("k", "v"))], [11, ecsAuth]),
  });
  expect(await client.getRuntime("n", signal)).toEqual({
    name: "n",
    id: "id",
    type: "ECS",
    labels: [{ label: "k", value: "v" }],
    ecs: { ...ecs, region: "r2", clusterArn: "c2" },
  });
  expect(sent.GetCluster).toEqual(message([1, "n"], [2, 1]));
});

test("an empty reply is an error, not a missing runtime", async () => {
  const { client } = await connect({ GetCluster: message() });
  await expect(client.getRuntime("n", signal)).rejects.toThrow("describes no runtime");
});

test("setting labels sends back every other setting", async () => {
  const others = [
    [4, message([1, "datadog"])],
    [6, message([1, 1])],
    [6, message([1, 2])],
    [9, 3],
    [22, message()],
    [900, "new"],
  ];
  const { client, sent } = await connect({
    GetCluster: cluster([10, message(...others, [14, "n"], label("old", "1"))]),
    ConfigureCluster: message(),
  });
  await client.setLabels("n", [{ label: "k", value: "v" }], signal);
  expect(sent.ConfigureCluster).toEqual(
    message([1, "n"], [2, message([14, "n"], label("k", "v"), ...others)]),
  );
});

test("sets labels on a runtime that has no settings", async () => {
  const { client, sent } = await connect({ GetCluster: cluster(), ConfigureCluster: message() });
  await client.setLabels("n", [{ label: "k", value: "v" }], signal);
  expect(sent.ConfigureCluster).toEqual(message([1, "n"], [2, message([14, "n"], label("k", "v"))]));
});

test("linking again keeps the agent's settings", async () => {
  const auth = message([8, message([1, message([1, "PROXY"], [2, "on"])])]);
  const { client, sent } = await connect({ GetCluster: cluster([7, 1], [11, auth]), LinkCluster: linked });
  await client.relinkKubernetes("n", signal);
  expect(sent.LinkCluster).toEqual(message([1, "n"], [2, auth], [6, 1], [7, 6]));
});

test("reads the heartbeat and the token, and removes", async () => {
  const { client, sent } = await connect({
    GetClusterStatus: message([1, message([1, 1_700_000_000], [2, 5])]),
    GetClusterAgentApiToken: message([1, "token"]),
    RemoveCluster: message(),
  });
  expect(await client.lastHeartbeat("n", signal)).toEqual(new Date("2023-11-14T22:13:20Z"));
  expect(await client.agentToken("n", signal)).toBe("token");
  await client.removeRuntime("n", signal);
  expect(Object.values(sent)).toEqual(Array(3).fill(message([1, "n"])));
});
