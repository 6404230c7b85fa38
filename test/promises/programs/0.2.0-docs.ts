// Written against release 0.2.0, with what it adds for the reference pages. It must always compile, unedited.
import { provider, t } from "terrasmith";

const acme = provider("acme");

export default acme.plugin([
  acme.resource("pool", { subcategory: "Compute", schema: { name: t.string() }, create() {} }),
  acme.dataSource("pools", { subcategory: "Compute", schema: {}, read: () => ({}) }),
  acme.function("greet", { subcategory: "Text", parameters: {}, returns: t.string(), run: () => "Hello" }),
]);
