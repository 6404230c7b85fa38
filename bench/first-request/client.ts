// A data source that sends one request with terrasmith/http.
import { provider, t } from "terrasmith";
import { jsonClient, shape } from "terrasmith/http";

const acme = provider("client", {
  schema: { url: t.string() },
  configure: ({ config }) => jsonClient(config),
});
const schema = { text: t.string().computed() };

export default acme.plugin([
  acme.dataSource("greeting", { schema, read: ({ client }) => client.get("/", { shape: shape.of(schema) }) }),
]);
