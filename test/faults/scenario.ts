import type { Member, Plugin } from "terrasmith";
import type { FaultSubject, FaultTrial } from "terrasmith/testing";
import { expect } from "vitest";
import type { Faults } from "../../providers/shared/simulator/faults.js";

export type Values = Record<string, unknown>;

/** A value, or how to make it from the URLs of the relay. */
type FromUrls<T> = T | ((...urls: string[]) => T);

/** A service with nothing in it yet, and the resource's configuration for it. Each trial starts its own. */
export interface World {
  /** The URLs before which the relay goes. */
  readonly url?: string | string[];
  /** In place of `url`, for a stand-in that acts out faults itself. */
  readonly faults?: Faults;
  readonly env?: FromUrls<Record<string, string>>;
  /** The provider's configuration. */
  readonly provider?: FromUrls<Values>;
  readonly create: Values;
  /** A change to apply after `create`. Without it, the update is not tried. */
  readonly update?: Values;
  /** What the service holds now, read from the service itself and not through the faults. */
  objects(): unknown;
  /** The ID that an error must name if it asks for an import. Without it, no error may ask for one. */
  importId?(): string | undefined | Promise<string | undefined>;
  close(): unknown;
}

export interface Scenario {
  /** The resource's type, with the provider's prefix. */
  readonly type: string;
  /** Tells apart scenarios of one type. */
  readonly variant?: string;
  readonly plugin: Plugin;
  readonly resource: Member<"resource">;
  /** The provider's `index.ts`, for the real CLI. */
  readonly entry: URL;
  start(): Promise<World>;
  /** What `objects` must equal after each step. Asymmetric matchers work. */
  readonly expected: {
    readonly create: unknown;
    readonly update?: unknown;
    readonly delete: unknown;
    /** After a second `create` and then after the destroy, where the service keeps a trace of each. */
    readonly createdAgain?: unknown;
    readonly deletedAgain?: unknown;
  };
  /** Kinds that mean nothing to this service, such as a 429 over SSH. */
  readonly without?: readonly FaultTrial["kind"][];
  /** Trials that no client of this service could pass. The provider's page says why. */
  except?(trial: FaultTrial): boolean;
  /** Trials in the quick run, in process. */
  readonly sample?: number;
  /** Has `npm run test:full` lose each reply of the update in turn, and press Ctrl-C at each. */
  readonly atEveryStep?: boolean;
  /** Has `npm run test:full` try Ctrl-C and kill -9 under the real CLI, as `npm run faults` always does. */
  readonly sampleCli?: boolean;
  /** For a resource whose own tests make the edits of its address, since it must refuse some of them. */
  readonly ownEdits?: boolean;
  /** How much faster pauses pass. Lower it if the provider waits for a real server's own work. */
  readonly speed?: number;
}

/** Starts a scenario's world, as a subject for `testFaults`. */
export async function startSubject({ start, expected }: Scenario): Promise<FaultSubject> {
  const world = await start();
  const { url, faults, provider, env } = world;
  const given = (value) => (typeof value === "function" ? value : () => value);
  return {
    url,
    intercept: url ? undefined : (decide) => faults.intercept(decide),
    config: given(provider),
    env: given(env),
    create: world.create,
    update: "update" in expected ? world.update : undefined,
    objects: () => world.objects(),
    async check(step) {
      const held = await world.objects();
      expect(held, `the service holds ${JSON.stringify(held)}`).toEqual(expected[step]);
    },
    importId: () => world.importId?.(),
    close: () => world.close(),
  };
}
