// A data source that sends no request, and loads no client.
import { provider, t } from "terrasmith";

const silent = provider("silent", { schema: { url: t.string() } });
const schema = { text: t.string().computed() };

export default silent.plugin([silent.dataSource("greeting", { schema, read: () => ({ text: "hello" }) })]);
