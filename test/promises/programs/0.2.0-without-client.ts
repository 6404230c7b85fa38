// Types that are declared without the provider's client, as release 0.2.0 offers them.
import { provider, t } from "terrasmith";

const acme = provider("acme", { schema: { url: t.string() }, configure: ({ config }) => config.url });
const schema = { now: t.number().computed() };

export default acme.plugin([
  acme.withoutClient.dataSource("clock", { schema, read: () => ({ now: Date.now() }) }),
  acme.withoutClient.resource("stamp", { schema, create: () => ({ now: Date.now() }) }),
]);
