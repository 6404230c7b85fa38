// The suite is only worth its time if it fails a provider that has one of the classic defects.
import { provider, retry, t } from "terrasmith";
import { expect, test } from "vitest";
import { serveHttp } from "../../providers/shared/simulator/http-server.js";
import { sendOnce } from "../support/send-once.js";
import { harnessEngine } from "./harness-engine.js";
import { runTrial } from "./trial.js";

function scenarioWith(defect) {
  const toy = provider("toy", {
    schema: { url: t.string() },
    configure: ({ config }) => {
      return (method, json, signal) =>
        sendOnce({ method, url: config.url, body: JSON.stringify(json), signal });
    },
  });
  const ok = (reply) => {
    if (reply.status !== 200) throw new Error(`Status ${reply.status}`);
    return reply.json;
  };
  const resource = toy.resource("box", {
    schema: { name: t.string().replace(), size: t.integer() },
    identity: ["name"],
    async create({ plan, client, signal }) {
      const post = () => client("POST", plan, signal).then(ok);
      if (defect === "repeats a create") return retry(post, { when: () => true });
      if (ok(await client("GET", undefined, signal)).length === 0) return post();
      throw new Error(
        defect === "names nothing to import" ? "It exists." : `It exists, so import ${plan.name}.`,
      );
    },
    async read({ client, signal }) {
      const reply = await client("GET", undefined, signal);
      return defect === "believes any 404" && reply.status === 404 ? undefined : ok(reply)[0];
    },
    update: ({ plan, client, signal }) => client("PUT", plan, signal).then(ok),
    delete: ({ client, signal }) =>
      client("DELETE", undefined, signal).then(defect === "ignores a failed delete" ? undefined : ok),
  });

  async function start() {
    let boxes = [];
    const { url, faults, close } = await serveHttp({
      handle({ method, json }) {
        boxes = { GET: boxes, POST: [...boxes, json], PUT: [json], DELETE: [] }[method];
        return { json: json ?? boxes };
      },
    });
    const [create, update] = [1, 2].map((size) => ({ name: "box-1", size }));
    const objects = () => boxes.map(({ size }) => size);
    return { faults, provider: { url }, create, update, objects, importId: () => "box-1", close };
  }
  return {
    plugin: toy.plugin([resource]),
    resource,
    start,
    expected: { create: [1], update: [2], delete: [] },
  };
}

test.each([
  ["repeats a create", { step: "create", kind: "cut-after", at: 1 }, "After success, the service holds"],
  ["names nothing to import", { step: "create", kind: "silence", at: 2 }, "did not recover"],
  ["believes any 404", { step: "update", kind: "html", at: 1 }, "It left the state"],
  [
    "ignores a failed delete",
    { step: "delete", kind: "server-error", at: 2 },
    "After success, the service holds",
  ],
])("fails a provider that %s, and passes a sound one", async (defect, trial, complaint) => {
  await expect(runTrial(scenarioWith(defect), trial, harnessEngine)).rejects.toThrow(complaint);
  expect(await runTrial(scenarioWith("none"), trial, harnessEngine)).toMatchObject({ hit: true });
});
