import { messageOf, t } from "terrasmith";
import { within } from "../../shared/net/signals.js";
import type { Facts } from "../api/facts.js";
import type { CallOptions } from "../api/target.js";
import type { EnosClient, EnosContext } from "../common/client.js";
import { staticId } from "../common/static-id.js";
import { checkTransport } from "../common/transport/plan.js";
import { type Transport, transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

const refreshLimit = 120_000;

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

  // A host that is down or gone must not stand in the way of a plan or a destroy.
  skipReadWhileUnknown: true,
  async read({ state, client, signal, log, warn }) {
    try {
      return await within(refreshLimit, signal, (limited) =>
        readFacts(client, state.transport, { signal: limited, log, once: true }),
      );
    } catch (error) {
      signal.throwIfAborted();
      warn(`The stored facts were kept, because the refresh failed: ${messageOf(error)}`);
      return state;
    }
  },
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
