import { provider, t, Unknown } from "terrasmith";
import { harness } from "terrasmith/testing";
import { expect, it } from "vitest";

const acme = provider("acme", {
  schema: { url: t.string() },
  lazyClient: true,
  configure: ({ config }) => new URL(config.url),
});
const schema = { host: t.string().computed() };
const local = acme.dataSource("local", { schema, read: () => ({ host: "here" }) });
const remote = acme.dataSource("remote", {
  schema,
  read: async ({ client }) => ({ host: (await client()).host }),
});
const withUrl = (url) => harness(acme.plugin([local, remote]), { config: { url } });

it("gives a lazy client to the handler that asks for it", async () => {
  expect(await withUrl("https://example.com").read(remote, {})).toEqual({ host: "example.com" });
});

it.each([
  [Unknown, "whose url will be known only after apply"],
  ["nonsense", "Invalid URL"],
])("stops only the types that ask for a lazy client (%#)", async (url, message) => {
  expect(await withUrl(url).read(local, {})).toEqual({ host: "here" });
  await expect(withUrl(url).read(remote, {})).rejects.toThrow(message);
});

it.each([Unknown, "nonsense"])("never stops a type that is declared without a client (%#)", async (url) => {
  const eager = provider("eager", {
    schema: { url: t.string() },
    configure: ({ config }) => new URL(config.url),
  });
  const read = ({ client }) => ({ host: String(client) });
  const source = eager.withoutClient.dataSource("local", { schema, read });
  const resource = eager.withoutClient.resource("local", { schema, create: read, read });
  const h = harness(eager.plugin([source, resource]), { config: { url } });
  expect(await h.read(source, {})).toEqual({ host: "undefined" });
  const instance = h.resource(resource);
  await instance.restore({ host: "stored" });
  expect(await instance.refresh()).toEqual({ host: "undefined" });
});
