// The life of a service, which Vault, Consul and Boundary share: write its files and unit, start it, and wait.
import { isDeepStrictEqual } from "node:util";
import { type Draft, type PrivateState, privateValue, t, Unknown } from "terrasmith";
import { installService, leftUntouched, type Service } from "../api/service/install.js";
import { type Readiness, unitState, untilReady } from "../api/service/systemd.js";
import type { EnosClient, EnosContext } from "./client.js";
import { withLogs } from "./logs.js";
import type { Queueing } from "./restarts.js";
import { checkTransport } from "./transport/plan.js";
import type { Transport, transport } from "./transport/schema.js";

/** Marks an update that may have changed the host, and then failed. Undoing the edit must not leave it so. */
const unfinished = privateValue("unfinished", t.boolean());

interface Start<T> {
  readonly transport: Transport | undefined;
  readonly service: Service;
  /** What the state describes, in an update. */
  readonly former?: Service;
  readonly readiness: Readiness<T>;
  /** What a node must be back to before the next one restarts, if that is more than `readiness`. */
  readonly serving?: Readiness<T>;
}

interface Planning {
  readonly plan: Draft<{ transport: typeof transport }>;
  readonly state: object | undefined;
  readonly privateState: PrivateState;
  readonly client: () => Promise<EnosClient | undefined>;
}

/** The `plan` hook of a service. */
export async function planService({
  plan,
  state,
  privateState,
  client,
}: Planning): Promise<{ id?: Unknown }> {
  if (!state) await checkTransport(plan, client);
  return state && unfinished.get(privateState) ? { id: Unknown } : {};
}

export function needsRestart(
  privateState: PrivateState,
  service: Service,
  former: Service | undefined,
): boolean {
  return unfinished.get(privateState) === true || !isDeepStrictEqual(service, former);
}

/** Gives what `readiness` found. An update restarts a running service only if its files or its unit change. */
export function startService<T extends object>(
  context: EnosContext & Queueing & { readonly privateState: PrivateState },
  { transport, service, former, readiness, serving = readiness }: Start<T>,
): Promise<T> {
  const { privateState, client, signal, log } = context;
  const { unit } = service;
  const wasUnfinished = unfinished.get(privateState);
  return withLogs(context, { transport, unit }, async (target) => {
    async function start(goal: Readiness<T>): Promise<T> {
      unfinished.set(privateState, true);
      const formerUnit = former?.unit === unit ? undefined : former?.unit;
      await installService(target, service, formerUnit, context).catch((error: unknown) => {
        if (leftUntouched(error)) unfinished.set(privateState, wasUnfinished);
        throw error;
      });
      const found = await untilReady(target, unit, goal, context);
      unfinished.set(privateState, undefined);
      return found;
    }

    // Nodes that are new or down start together, since each may be waiting for the others.
    const started = await client.restarts.ahead(unit, target.name, async () => {
      const isRunning = (await unitState(target, former?.unit ?? unit, context)).active === "active";
      if (!isRunning || wasUnfinished) return start(former ? serving : readiness);
      return needsRestart(privateState, service, former)
        ? undefined
        : untilReady(target, unit, readiness, context);
    });
    if (started) return started;

    const restarted = await client.restarts.inTurn(unit, target.name, context, {
      // A create finds a unit running when it replaces a resource, but also when an earlier create failed.
      isServing: async () =>
        Boolean(former ?? (await serving(target, { signal, log, notYet: () => undefined }))),
      restart: () => start(serving),
    });
    return restarted ?? client.restarts.ahead(unit, target.name, () => start(serving));
  });
}
