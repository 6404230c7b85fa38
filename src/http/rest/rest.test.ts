// What src/openapi/generated.test.ts does not reach through a whole provider.
import { expect, it } from "vitest";
import { failure, manualClock, scripted } from "../fixtures/service.js";
import { awaitOperation, createOnce, shape, updateBody } from "../index.js";

const key = shape.object({ id: shape.integer() });

async function creating(responses, options = {}) {
  manualClock();
  const { client } = await scripted(responses);
  const send = () => client.request("POST", "/pools");
  return createOnce({
    send,
    key,
    list: () => client.items("/pools"),
    match: { name: "web", size: 1 },
    ...options,
  });
}
const other = { id: 7, name: "WEB", size: 2 };

it.each([
  ["a conflict", { status: 409, json: { message: "No" } }],
  ["a refusal that speaks of one", { status: 422, json: { message: "Name already exists" } }],
  ["a reply with the object that has the name", { json: other }],
])("createOnce turns %s into the ID to import", async (_title, reply) => {
  const error = await failure(creating([{ json: [other] }, reply, { json: [other] }]));
  expect(error).toMatchObject({ name: "AlreadyExistsError", options: { identity: { id: 7 } } });
});

it("createOnce finds the ID in the list after a reply without one, and takes no stranger's", async () => {
  const mine = { id: 8, name: "web", size: 1 };
  expect((await creating([{ json: [] }, { status: 201 }, { json: [other, mine] }])).created).toEqual({
    id: 8,
  });
  await expect(creating([{ json: [] }, { status: 201 }, { json: [other] }])).rejects.toThrow(
    "without the new object's ID",
  );
});

it("awaitOperation follows a Location to the result that a 303 names", async () => {
  manualClock();
  const { client, requests } = await scripted([
    { status: 202, headers: { location: "/operations/1" } },
    { json: { operation: { state: "RUNNING" } } },
    { status: 303, headers: { location: "/pools/9" } },
  ]);
  const send = () => client.request("POST", "/pools");
  const { created } = await createOnce({ send, key, finish: (reply) => awaitOperation(client, reply) });
  expect(created).toEqual({ id: 9 });
  expect(requests.map(({ path }) => path)).toEqual(["/pools", "/operations/1", "/operations/1"]);
});

it("updateBody sends null for a removed key only to a service that merges", () => {
  const pool = shape.object({ labels: shape.map(shape.string()), note: shape.string() });
  const change = { state: { labels: { a: "1", b: "2" }, note: "Text" }, plan: { labels: { a: "1" } } };
  expect(updateBody(change, pool)).toEqual({ labels: { a: "1" } });
  expect(updateBody(change, pool, { merge: true, clear: { note: null } })).toEqual({
    labels: { a: "1", b: null },
    note: null,
  });
});

it.each([
  ["with a probe that answers", { empty: true, probe: "/up" }, { status: 403, json: {} }, true],
  ["with a probe that is missing too", { empty: true, probe: "/up" }, { status: 404 }, false],
  ["with a probe that fails", { empty: true, probe: "/up" }, { status: 503 }, false],
  ["unless it is allowed", { probe: "/up" }, { json: {} }, false],
])("an empty 404, %s", async (_title, notFound, probed, isGone) => {
  manualClock();
  const { client } = await scripted([{ status: 404 }, probed], { notFound });
  expect(
    await client.find("/pools/1").then(
      () => true,
      () => false,
    ),
  ).toBe(isGone);
});
