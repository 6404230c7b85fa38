// The suite is only worth its time if it fails a provider that has one of the classic defects.
import { AlreadyExistsError, deadline, provider, retry, t } from "terrasmith";
import { testFaults } from "terrasmith/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { serveHttp } from "../../../providers/shared/simulator/http-server.js";

/** A service that gives each box a new ID, lets names repeat, and already holds a box of someone else's. */
async function startService() {
  const boxes = new Map([["1", { id: "1", name: "theirs", size: 9 }]]);
  let last = 1;
  const { url, close } = await serveHttp({
    handle({ method, path, json }) {
      const id = method === "POST" ? `${++last}` : path.split("/")[2];
      if (path === "/search") return { json: [...boxes.values()].filter(({ name }) => name === json.name) };
      if (method !== "POST" && !boxes.has(id)) return { status: 404, json: { gone: true } };
      if (json) boxes.set(id, { ...json, id });
      if (method === "DELETE") boxes.delete(id);
      return { json: boxes.get(id) ?? {} };
    },
  });
  onTestFinished(close);
  return { url, boxes, close };
}

function toy(defect, changes = {}) {
  const toy = provider("toy", {
    schema: { url: t.string() },
    configure:
      ({ config }) =>
      async (method, path, json) => {
        const limit = defect === "waits for ever" ? undefined : deadline(30_000);
        try {
          const body = JSON.stringify(json);
          const reply = await fetch(config.url + path, { method, body, signal: limit?.signal });
          if (reply.status === 404 && (defect === "believes any 404" || (await reply.json()).gone)) return;
          if (!reply.ok) throw new Error(`Status ${reply.status}`);
          return await reply.json();
        } finally {
          limit?.release();
        }
      },
  });
  const box = toy.resource("box", {
    schema: { id: t.string().computed().stable(), name: t.string().replace(), size: t.integer() },
    identity: ["id"],
    async create({ plan: { name, size }, client }) {
      const [found] = await client("POST", "/search", { name });
      if (found && defect === "names nothing to import") throw new Error("It exists, so import it.");
      if (found && defect !== "never looks") throw new AlreadyExistsError("It exists.", { identity: found });
      const post = () => client("POST", "/boxes", { name, size });
      if (defect === "looks, then repeats") {
        return post().catch(async () => (await client("POST", "/search", { name }))[0] ?? post());
      }
      return defect === "repeats a create" ? retry(post, { when: () => true }) : post();
    },
    read: ({ state, client }) => client("GET", `/boxes/${state.id}`),
    update: ({ plan, client }) => client("PUT", `/boxes/${plan.id}`, plan),
    delete: ({ state, client }) =>
      client("DELETE", `/boxes/${state.id}`).catch((error) => {
        if (defect !== "ignores a failed delete") throw error;
      }),
    ...changes,
  });
  return [toy.plugin([box]), box];
}

const subjectOf = ({ url }) => ({
  url,
  config: (url) => ({ url }),
  create: { name: "mine", size: 1 },
  update: { name: "mine", size: 2 },
});
const withObjects = (service) => ({ ...subjectOf(service), objects: () => [...service.boxes.keys()] });

describe.each([
  ["by the resource's own read", subjectOf],
  ["by a list of objects", withObjects],
])("judging %s", (_name, subject) => {
  test.each([
    ["repeats a create", { step: "create", kind: "cut-after", at: 2 }, "a duplicate is left"],
    ["repeats a create", { step: "create", kind: "garble", at: 2, lasting: true }, /duplicate|orphan/],
    ["looks, then repeats", { step: "create", kind: "delay", at: 2 }, "a duplicate is left"],
    ["never looks", { step: "create", kind: "gateway-timeout", at: 2 }, "a duplicate is left"],
    ["names nothing to import", { step: "create", kind: "silence", at: 2 }, "must say what to import"],
    ["believes any 404", { step: "update", kind: "html", at: 1 }, "The object left the state"],
    ["ignores a failed delete", { step: "delete", kind: "server-error", at: 2 }, "After success, an orphan"],
  ])("fails a provider that %s, cleans up, and passes a sound one", async (defect, trial, complaint) => {
    const service = await startService();
    const options = { only: [trial] };
    await expect(testFaults(...toy(defect), subject(service), options)).rejects.toThrow(complaint);
    expect([...service.boxes.keys()]).toEqual(["1"]);
    expect(await testFaults(...toy(), subject(service), options)).toEqual({ trials: [trial], warnings: [] });
    expect([...service.boxes.keys()]).toEqual(["1"]);
  });
});

test("tries every kind at every request, and reports each trial that fails", { tags: ["slow"] }, async () => {
  const service = await startService();
  // Search, create and read; read, update and read; read and delete. Eleven kinds in two ways, and Ctrl-C.
  expect((await testFaults(...toy(), subjectOf(service))).trials).toHaveLength(8 * 23);

  const { message } = await testFaults(...toy("never looks"), subjectOf(service)).catch((error) => error);
  expect(message).toMatch(/^12 of 184 trials failed/);
  expect(new Set(message.match(/(?<=^create: )\S+(?= \w+ request 2 \(POST \/boxes\))/gm))).toEqual(
    new Set(["cut-after", "truncate", "garble", "silence", "delay", "gateway-timeout"]),
  );
  expect([...service.boxes.keys()]).toEqual(["1"]);
});

test("picks a sample by its seed, and takes turns with other calls", async () => {
  const subject = subjectOf(await startService());
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) =>
      testFaults(...toy(), subject, { sample: 3, seed, without: ["silence", "delay"] }),
    ),
  );
  expect(first.trials).toHaveLength(3);
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test("warns of a request with no time limit, and does not wait for it", async () => {
  const only = [{ step: "delete", kind: "silence", at: 1 }];
  const { warnings } = await testFaults(...toy("waits for ever"), subjectOf(await startService()), { only });
  expect(warnings).toEqual([expect.stringMatching(/^In delete, GET \/boxes\/\d+ has no time limit/)]);
});

test("starts a service for each trial, and holds an import to the subject's ID", async () => {
  const start = async () => {
    const service = await startService();
    return { ...withObjects(service), importId: () => "another", close: service.close };
  };
  const only = [{ step: "create", kind: "cut-after", at: 2 }];
  await expect(testFaults(...toy(), start, { only })).rejects.toThrow("must say what to import");
});

test("leaves alone an object that was there before", async () => {
  const service = await startService();
  const subject = { ...subjectOf(service), create: { name: "theirs", size: 1 } };
  const only = [{ step: "create", kind: "cut-before", at: 1 }];
  await expect(testFaults(...toy(), subject, { only })).rejects.toThrow("With no fault, the create failed");
  expect([...service.boxes.keys()]).toEqual(["1"]);
});

test.each([
  ["read still finds the object after a destroy", { delete() {} }, () => ({})],
  ["it has no read handler", { read: undefined }, () => ({})],
  ["no single HTTP request", {}, ({ url }) => ({ config: () => ({ url }) })],
  ["No request came", {}, (service) => ({ ...withObjects(service), config: () => ({ url: service.url }) })],
  ["objects must give an array", {}, () => ({ objects: () => 1 })],
  ["needs either url or intercept", {}, () => ({ url: undefined })],
  ["With no fault, the update failed", {}, () => ({ update: { name: "other", size: 1 } })],
])("refuses to pass when %s", async (message, changes, more) => {
  const service = await startService();
  const subject = { ...subjectOf(service), ...more(service) };
  await expect(testFaults(...toy("none", changes), subject)).rejects.toThrow(message);
});

test.each([
  [{ sample: 0 }, "sample must be a whole number above 0"],
  [{ speed: Number.NaN }, "speed must be at least 1"],
  [{ only: [{ step: "create", kind: "kill", at: 1 }] }, "only has kill, but without cli"],
])("refuses the options %j", async (options, message) => {
  await expect(testFaults(...toy(), {}, options)).rejects.toThrow(message);
});
