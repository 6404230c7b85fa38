// A data source that sends one request with Node's own fetch.
import { provider, t } from "terrasmith";

const acme = provider("fetch", { schema: { url: t.string() }, configure: ({ config }) => config.url });
const schema = { text: t.string().computed() };

export default acme.plugin([
  acme.dataSource("greeting", {
    schema,
    read: async ({ client }) => ({ text: await (await fetch(client)).text() }),
  }),
]);
