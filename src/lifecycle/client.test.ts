import { isUnknown, provider, sleep, t, Unknown } from "terrasmith";
import { harness, useClock } from "terrasmith/testing";
import { describe, expect, it, onTestFinished } from "vitest";

function acmeWith(options, config = {}) {
  const acme = provider("acme", options);
  const seen = acme.dataSource("seen", {
    schema: { text: t.string().computed() },
    read: ({ client }) => ({ text: JSON.stringify(client) }),
  });
  const upper = acme.function("upper", { parameters: {}, returns: t.string(), run: () => "A" });
  const h = harness(acme.plugin([seen, upper]), { config, env: { ACME_REGION: "from-env" } });
  return { h, upper, read: async () => JSON.parse((await h.read(seen, {})).text) };
}

describe("close", () => {
  it("gets each client that was made, once, before the step ends", async () => {
    const closed = [];
    let made = 0;
    const { h, upper, read } = acmeWith({
      configure: () => ++made,
      close: ({ client }) => sleep(1).then(() => closed.push(client)),
    });
    await h.call(upper);
    expect(closed).toEqual([]);
    expect([await read(), await read()]).toEqual([1, 2]);
    expect(closed).toEqual([1, 2]);
  });

  it("does not run after a failed configure", async () => {
    const { h, read } = acmeWith({
      configure: () => Promise.reject(new Error("No route.")),
      close: ({ log }) => log.info("closed"),
    });
    await expect(read()).rejects.toThrow("No route.");
    expect(h.logs.join()).not.toContain("closed");
  });

  it.each([
    [
      "fails",
      () => Promise.reject(new Error("hunter2-token is stuck")),
      /not closed: \(sensitive value\) is stuck/,
    ],
    ["hangs", () => new Promise(() => {}), /not closed: Timed out after 2s/],
  ])("only logs, with secrets masked, when it %s", async (_name, close, line) => {
    const soon = (_milliseconds, run) => clearTimeout.bind(undefined, setTimeout(run, 20));
    onTestFinished(useClock({ pause: soon, limit: soon }));
    const schema = { token: t.string().sensitive() };
    const { h, read } = acmeWith({ schema, configure: () => 1, close }, { token: "hunter2-token" });
    expect(await read()).toBe(1);
    expect(h.logs.join()).toMatch(line);
    expect(h.logs.join()).not.toContain("hunter2");
  });
});

describe("allowUnknown", () => {
  const options = {
    schema: {
      url: t.string(),
      region: t.string().default("east").env("ACME_REGION"),
      tags: t.map(t.string()).optional(),
    },
    allowUnknown: ["region", "tags"],
    configure: ({ config }) => Object.values(config).map((value) => (isUnknown(value) ? "?" : value)),
  };

  it("configures with Unknown for the whole setting, and not with its variable or default", async () => {
    const { read } = acmeWith(options, { url: "u", region: Unknown, tags: { a: "1", b: Unknown } });
    expect(await read()).toEqual(["u", "?", "?"]);
    expect(await acmeWith(options, { url: "u", tags: { a: "1" } }).read()).toEqual([
      "u",
      "from-env",
      { a: "1" },
    ]);
  });

  it("still waits for the other settings, and names only them", async () => {
    await expect(acmeWith(options, { url: Unknown, region: Unknown }).read()).rejects.toThrow(
      "whose url will be known only after apply",
    );
  });

  it("refuses a name that is not a setting", () => {
    expect(() => acmeWith({ ...options, allowUnknown: ["zone"] })).toThrow(
      "zone is in allowUnknown, but not in the schema",
    );
  });
});
