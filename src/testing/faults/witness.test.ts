// Orphans must be found behind a sign-in and a long operation, where no reply to a change names the object.
import { testFaults } from "terrasmith/testing";
import { expect, onTestFinished, test } from "vitest";
import { serveHttp } from "../../../providers/shared/simulator/http-server.js";
import { describeSlowWith } from "../../../test/support/tools.js";
import plugin, { drifting, job } from "./fixtures/provider.js";

async function startService() {
  const jobs = new Set(["0"]);
  let last = 0;
  const tokens = await serveHttp({
    handle: () => ({ json: { access_token: "opened", token_type: "Bearer" } }),
  });
  const api = await serveHttp({
    handle({ method, path, headers }) {
      const [, collection, id] = path.split("/");
      if (headers.authorization !== "Bearer opened") return { status: 401, json: {} };
      if (method === "POST") {
        jobs.add(`${++last}`);
        return { status: 202, headers: { location: `${api.url}/operations/${last}` }, json: {} };
      }
      if (collection === "jobs" && !jobs.has(id)) return { status: 404, json: { message: "No such job" } };
      if (method === "DELETE") jobs.delete(id);
      return { json: { id } };
    },
  });
  onTestFinished(() => Promise.all([api.close(), tokens.close()]));
  const config = (url, token_url) => ({ url, token_url });
  return { jobs, subject: { url: [api.url, tokens.url], config, create: {} } };
}

test.each([
  [{ kind: "cut-after", at: 2 }, "(POST /jobs)"],
  [{ kind: "cut-before", at: 3, lasting: true }, "(GET /operations/"],
])("finds and removes what a create left after %j", async (fault, request) => {
  const { jobs, subject } = await startService();
  const only = [{ step: "create", ...fault }];
  const { message } = await testFaults(plugin, job, subject, { only }).catch((error) => error);
  expect(message).toContain(request);
  expect(message).toMatch(/a duplicate is left: \{"id":"\d+"\}\./);
  expect([...jobs]).toEqual(["0"]);
});

describeSlowWith(["terraform"], "under a real CLI", (command) => {
  const cli = { entry: new URL("fixtures/provider.ts", import.meta.url), command };

  test("checks that the create leaves nothing to plan, although no trial of it is listed", async () => {
    const { subject } = await startService();
    const start = async () => ({ ...subject, create: { name: "mine" }, check() {} });
    const only = [{ step: "delete", kind: "kill", at: 1 }];
    await expect(testFaults(plugin, drifting, start, { cli, only })).rejects.toThrow(
      /could not be made for the trial.*queue_drifting\.it/s,
    );
  });

  test("finds what kill -9 left in a create, and passes the trials that left nothing", async () => {
    const { jobs, subject } = await startService();
    const only = [
      { step: "create", kind: "kill", at: 2 },
      { step: "delete", kind: "ctrl-c", at: 2 },
      { step: "delete", kind: "ctrl-c", at: 4 },
      { step: "delete", kind: "kill", at: 4 },
    ];
    await expect(testFaults(plugin, job, subject, { cli, only })).rejects.toThrow(
      /^1 of 4 trials failed.\s+create: kill at request 2 \(POST \/jobs\).*a duplicate is left/,
    );
    expect([...jobs]).toEqual(["0"]);
  });
});
