// The SDK's own time for one plan, from the request's bytes to the reply's, as the value grows tenfold.
import { provider, t } from "terrasmith";
import { definitionOf } from "../src/define/definitions.js";
import { Session } from "../src/lifecycle/runtime/session.js";
import { PlanRequest } from "../src/plugin/generated/tfplugin6.js";
import { findMethod } from "../src/plugin/methods.js";
import { member } from "../src/plugin/route.js";
import { encode } from "../src/plugin/wire-values.js";
import type { Value } from "../src/values/value.js";
import { compare, type Work } from "./pairs.js";

const big = provider("big");
const rule = t.object({
  name: t.string(),
  port: t.integer().default(443),
  id: t.string().computed().stable(),
});
const thing = big.resource("thing", {
  schema: { rules: t.set(rule).optional(), text: t.string().optional() },
  create() {},
  update() {},
});
const session = new Session(definitionOf(big.plugin([thing])), { env: {}, log() {} });

function planning(prior: Value, config: Value): Work {
  const { root, name: typeName } = member(session, "resource", thing.name);
  const request = PlanRequest.encode({
    typeName,
    priorState: encode(root, prior),
    config: encode(root, config),
  }).finish();
  const method = findMethod(session, "/tfplugin6.Provider/PlanResourceChange");
  return () => method?.(request, async () => true);
}

/** One element is replaced by another, and the rest come in the opposite order. */
function planSet(size: number): Work {
  const stored = Array.from({ length: size }, (_item, at) => ({
    name: `rule-${at}`,
    port: 443,
    id: `id-${at}`,
  }));
  const configured = stored.map((_item, at) => ({ name: `rule-${size - at}`, port: null, id: null }));
  return planning({ rules: stored, text: null }, { rules: configured, text: null });
}

function planText(size: number): Work {
  const text = "x".repeat(size);
  return planning({ rules: null, text: `${text}a` }, { rules: null, text: `${text}b` });
}

export async function* benchScaling(): AsyncGenerator<string> {
  yield `plan of a set of 10,000 objects, against 1,000: ${await compare(31, planSet(10_000), planSet(1000))}`;
  yield `plan of a 10 MB attribute, against 1 MB: ${await compare(31, planText(10e6), planText(1e6))}`;
}
