import { t } from "terrasmith";
import type { Facts } from "../api/facts.js";
import type { CallOptions } from "../api/target.js";
import type { EnosClient, EnosContext } from "../common/client.js";
import { refreshOrKeep } from "../common/refresh.js";
import { staticId } from "../common/static-id.js";
import { checkTransport } from "../common/transport/plan.js";
import { type Transport, transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

export const hostInfo = enos.resource("host_info", {
  description: 'Facts about a host, pod or task. A fact that it does not tell is `""`.',
  version: 1,
  schema: {
    id: staticId,
    transport: transport.unreadable(),
    arch: t.string().computed().describe("The processor's architecture, such as `amd64` or `arm64`."),
    distro: t.string().computed().describe("The distribution, such as `ubuntu`."),
    distro_version: t.string().computed().describe("The distribution's version, such as `24.04`."),
    hostname: t.string().computed().describe("The name that the host gives itself."),
    pid1: t
      .string()
      .computed()
      .describe("Process 1, such as `systemd`; or `kubernetes` or `nomad` on those transports."),
    platform: t.string().computed().describe("The operating system, such as `linux`."),
    platform_version: t.string().computed().describe("The kernel's release."),
  },

  async plan({ plan, state, client }) {
    if (!state) await checkTransport(plan, client);
  },
  create: (context) => readFactsAndWarn(context.plan.transport, context),
  update: (context) => readFactsAndWarn(context.plan.transport, context),

  skipReadWhileUnknown: true,
  read: (context) =>
    refreshOrKeep(context, "facts were", (options) =>
      readFacts(context.client, context.state.transport, options),
    ),
});

/** Reads the facts, and warns of those that the target did not tell. */
async function readFactsAndWarn(own: Transport | undefined, context: EnosContext): Promise<Facts> {
  const facts = await readFacts(context.client, own, context);
  const missing = Object.entries(facts).flatMap(([name, value]) => (value ? [] : [name]));
  if (missing.length > 0) {
    context.warn(`The target did not tell these facts, so they are empty: ${missing.join(", ")}.`);
  }
  return facts;
}

async function readFacts(
  client: EnosClient,
  own: Transport | undefined,
  options: CallOptions,
): Promise<Facts> {
  const { gatherFacts } = await import("../api/facts.js");
  return client.targets.use(own, (target) => gatherFacts(target, options));
}
