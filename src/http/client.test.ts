import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { failure, manualClock, scripted, service } from "./fixtures/service.js";
import { HttpError, jsonClient, path, shape } from "./index.js";

const html = { "content-type": "text/html" };
const plain = { "content-type": "text/plain" };

describe("addresses", () => {
  test("a path is below the URL, whose own query is kept", async () => {
    const { url, requests } = await scripted([{ json: {} }]);
    const client = jsonClient({ url: ` ${url}/api/?version=2\n` });
    await client.get("/a");
    await client.get("a?b=1", { query: { c: ["x y", 2], d: undefined, e: "", f: false } });
    await client.get("//elsewhere.localhost/a");
    expect(requests.map((request) => `${request.path}?${request.query}`)).toEqual([
      "/api/a?version=2",
      "/api/a?b=1&version=2&c=x+y&c=2&e=&f=false",
      "/api//elsewhere.localhost/a?version=2",
    ]);
  });

  test("path keeps each value to one segment, or to one value of the query", () => {
    expect(path`/a/${"b/c?d#e é%2e"}/${7}/${2n ** 60n}?q=${"x&y=z"}&r=${""}`).toBe(
      "/a/b%2Fc%3Fd%23e%20%C3%A9%252e/7/1152921504606846976?q=x%26y%3Dz&r=",
    );
  });

  test.each(["", ".", "..", undefined, null])("path refuses %j, which would name another object", (id) => {
    expect(() => path`/pools/${id}`).toThrow("cannot be the identifier of an object, after /pools/");
  });

  test.each(["example.localhost", "ftp://me:secret@example.localhost", undefined])(
    "refuses the URL %s",
    (url) => {
      expect(() => jsonClient({ url })).toThrow(/^The service's URL must start with http(?!.*secret)/);
    },
  );
});

test("sends JSON, forms and bytes, and headers as a file holds them", async () => {
  const { client, requests } = await scripted([{ status: 204 }], {
    headers: { Authorization: "Bearer abc\r\n" },
  });
  await client.post("/", { id: 2n ** 63n, text: "é" });
  await client.put("/", new URLSearchParams({ a: "b&c" }));
  await client.patch("/", Buffer.from("a: b"), { headers: { "Content-Type": "application/yaml" } });
  await client.request("delete", "/", { body: [1] });
  expect(requests.map(({ method, headers, text }) => [method, headers["content-type"], text])).toEqual([
    ["POST", "application/json", '{"id":9223372036854775808,"text":"é"}'],
    ["PUT", "application/x-www-form-urlencoded", "a=b%26c"],
    ["PATCH", "application/yaml", "a: b"],
    ["DELETE", "application/json", "[1]"],
  ]);
  expect(requests[0].headers.authorization).toBe("Bearer abc");
});

test("a long whole number keeps its digits", async () => {
  const body =
    '\uFEFF{"id":9007199254740993,"safe":9007199254740991,"pi":3.14159265358979323,"s":"a 9007199254740993"}';
  const { client } = await scripted([{ body }]);
  expect(await client.get("/")).toEqual({
    id: 2n ** 53n + 1n,
    safe: 2 ** 53 - 1,
    pi: Math.PI,
    s: "a 9007199254740993",
  });
});

describe("not found", () => {
  test("is the service's own JSON, and only for find and delete", async () => {
    const { client } = await scripted([{ status: 404, json: { message: "No such pool" } }]);
    expect([await client.find("/"), await client.delete("/")]).toEqual([undefined, undefined]);
    expect(await failure(client.get("/"))).toMatchObject({ status: 404, notFound: true });
  });

  test.each([
    [{ status: 404, headers: html, body: "<title>Gateway</title>" }, 'an HTML page titled "Gateway"'],
    [{ status: 404, headers: plain, body: "404 page not found" }, "404: 404 page not found"],
    [{ status: 404 }, "an empty body"],
    [{ status: 410, json: { message: "This version is retired" } }, "retired"],
    [{ status: 200, headers: html, body: "<p>Sign in" }, "an HTML page"],
  ])("is not %j", async (response, message) => {
    const { client } = await scripted([response]);
    await expect(client.find("/")).rejects.toThrow(message);
    await expect(client.delete("/")).rejects.toThrow(message);
  });

  test.each([{ status: 200 }, { status: 204 }, { json: null }])(
    "is not a success that holds nothing: %j",
    async (response) => {
      const { client } = await scripted([response]);
      expect(await failure(client.find("/"))).toMatchObject({ failure: "shape" });
    },
  );

  test("is whatever explain says", async () => {
    const { client } = await scripted([{ status: 404 }], { explain: () => ({ message: "not found" }) });
    expect(await client.find("/")).toBeUndefined();
  });
});

test.each([
  [{ message: "Name is taken." }, "422: Name is taken."],
  [{ title: "Invalid", detail: "Too long" }, "422: Too long."],
  [{ error: { code: 422, status: "INVALID", message: "Too long" } }, "422 INVALID: Too long."],
  [{ error: "invalid_client", error_description: "Wrong client" }, "422: Wrong client."],
  [{ errors: ["One", { message: "Two", field: "size" }] }, "422: One; size: Two."],
  [
    { message: "Validation failed", errors: [{ message: "Too long", field: "name" }] },
    "422: Validation failed: name: Too long.",
  ],
  [{ errors: { name: ["is taken", "is short"] } }, "422: name: is taken; is short."],
  [{ detail: [{ loc: ["body", "name"], msg: "Required", input: "secret" }] }, "422: body.name: Required."],
  [{ token: "secret" }, "422: no reason given."],
])("an error has the service's own message: %j", async (json, words) => {
  const { client, url } = await scripted([{ status: 422, json }]);
  const error = await failure(client.post("/pools?key=secret", {}));
  expect(error).toBeInstanceOf(HttpError);
  expect(error).toMatchObject({
    message: `POST ${url}/pools answered ${words}`,
    status: 422,
    uncertain: false,
  });
  expect(inspect(error, { depth: 9 })).not.toContain("secret");
});

test("an error has its summary and advice, and a wrong type its place", async () => {
  const { client, url } = await scripted([{ json: { items: [{ size: "secret" }] } }], {
    advice: () => "Check url.",
  });
  const pools = shape.object({ items: shape.list(shape.object({ size: shape.integer().optional() })) });
  expect((await failure(client.get("/", { shape: pools, summary: "Could not list." }))).message).toBe(
    `Could not list.\nGET ${url}/ answered 200 OK, with JSON of an unexpected shape: ` +
      "items[0].size must be a whole number, but is a string. Check url.",
  );
});

describe("retries", () => {
  test.each([
    ["GET", 500, 4],
    ["PUT", 502, 4],
    ["DELETE", 504, 4],
    ["PATCH", 503, 4],
    ["GET", 501, 1],
    ["GET", 400, 1],
    ["POST", 429, 4],
    ["POST", 500, 1],
    ["POST", 503, 1],
  ])("%s answered with %i is sent %i times", async (method, status, times) => {
    manualClock();
    const { client, requests } = await scripted([{ status }]);
    expect(await failure(client.request(method, "/"))).toMatchObject({ status });
    expect(requests).toHaveLength(times);
  });

  test.each(["cut-before", "cut-after", "truncate"])(
    "after %s, only what is idempotent is repeated",
    async (kind) => {
      manualClock();
      const { client, faults } = await scripted([{ json: { id: 1 } }]);
      const spoiled = (send) => {
        faults.inject({ kind });
        return send().catch((error) => error.message);
      };
      expect(await spoiled(() => client.post("/", {}))).toMatch(/may have taken effect all the same.$/);
      expect(await spoiled(() => client.patch("/", [{ op: "add" }]))).toMatch(/may have taken effect/);
      expect(await spoiled(() => client.patch("/", {}))).toEqual({ id: 1 });
      expect(await spoiled(() => client.post("/", {}, { idempotent: true }))).toEqual({ id: 1 });
      expect(faults.requests).toHaveLength(6);
    },
  );

  test("a POST that found no server is repeated", async () => {
    const { pauses } = manualClock();
    const { client, close } = await scripted([]);
    await close();
    expect(await failure(client.post("/", {}))).toMatchObject({ failure: "unreachable", uncertain: false });
    expect(pauses).toHaveLength(3);
  });

  test("Retry-After is honoured, up to a minute", async () => {
    const { pauses } = manualClock();
    const busy = (seconds) => ({ status: 429, headers: { "retry-after": seconds } });
    const { client } = await scripted([busy("7"), busy("86400"), busy("0"), { json: 1 }]);
    expect(await client.get("/")).toBe(1);
    expect(pauses).toEqual([7000, 60_000, 0]);
  });
});

describe("a lost reply", () => {
  test("gives what findCreated finds, even a little later", async () => {
    manualClock();
    const { client, faults, requests } = await scripted([{ json: { id: 1 } }]);
    faults.inject({ kind: "cut-after" });
    const looks = [undefined, { id: 2 }];
    expect(await client.post("/", {}, { findCreated: async () => looks.shift() })).toEqual({ id: 2 });
    expect(requests).toHaveLength(1);
  });

  test("is an error of its own if nothing is found, and a refusal is not looked into", async () => {
    manualClock();
    const { client } = await scripted([{ status: 502 }, { status: 409 }]);
    const lost = await failure(client.post("/", {}, { findCreated: async () => undefined }));
    expect(lost).toMatchObject({ failure: "lost", uncertain: true, cause: { status: 502 } });
    expect(await failure(client.post("/", {}, { findCreated: async () => ({}) }))).toMatchObject({
      status: 409,
    });
  });

  test("is waited for after an interrupt, but not for ever", async () => {
    const { limits } = manualClock();
    const { client, faults } = await scripted([{ json: { id: 1 } }]);
    const post = (kind) => {
      const stop = new AbortController();
      faults.inject({ kind, onHit: () => stop.abort() });
      return client.post("/", {}, { signal: stop.signal });
    };
    expect(await post("none")).toEqual({ id: 1 });
    const silent = failure(post("silence"));
    await expect.poll(() => [...limits].map(({ milliseconds }) => milliseconds)).toEqual([60_000, 20_000]);
    [...limits][1].expire();
    expect(await silent).toMatchObject({ failure: "timeout", uncertain: true });
    expect(limits.size).toBe(0);
  });
});

test("a rate limit spaces requests that start together", async () => {
  const { pauses } = manualClock();
  const { client } = await service(() => ({ json: {} }), { requestsPerSecond: 0.001 });
  await Promise.all([1, 2, 3].map(() => client.get("/")));
  expect(pauses.map((pause) => Math.round(pause / 1e6))).toEqual([1, 2]);
  expect(() => jsonClient({ url: "http://127.0.0.1:1", requestsPerSecond: 0 })).toThrow("above 0");
});

describe("polling", () => {
  test("follows a 202's Location through an outage, at the pace that is asked for", async () => {
    const { pauses } = manualClock();
    const { client, requests } = await scripted(
      [
        { status: 202, headers: { location: "../jobs/1" } },
        { status: 202, headers: { "retry-after": "9" } },
        { status: 503 },
        { json: { id: "a" } },
      ],
      { retry: { attempts: 1 } },
    );
    const accepted = await client.request("POST", "/v1/pools/");
    expect(await client.poll(accepted, { shape: shape.object({ id: shape.string() }) })).toEqual({ id: "a" });
    expect(requests.slice(1).map(({ path }) => path)).toEqual(Array(3).fill("/v1/jobs/1"));
    expect(pauses[0]).toBe(9000);
  });

  test("ends when until says so, or throws", async () => {
    manualClock();
    const { client } = await scripted(["running", "done", "failed"].map((state) => ({ json: { state } })));
    const until = ({ state }) => {
      if (state === "failed") throw new Error("The job failed.");
      return state === "done";
    };
    expect(await client.poll("/jobs/1", { until })).toEqual({ state: "done" });
    await expect(client.poll("/jobs/1", { until })).rejects.toThrow("The job failed.");
  });

  test("never takes the end of its time for success", async () => {
    const { limits } = manualClock();
    const { client, faults } = await scripted([{ status: 202 }]);
    faults.inject({ kind: "none", at: 3, onHit: () => [...limits][0].expire() });
    await expect(client.poll("/jobs/1?key=secret")).rejects.toThrow(
      "Timed out after 20m while waiting for the operation at /jobs/1.",
    );
  });
});
