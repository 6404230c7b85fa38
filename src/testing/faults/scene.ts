import type { PluginDefinition, ResourceDefinition } from "../../define/definitions.js";
import type { Environment } from "../../lifecycle/runtime/settings.js";
import type { Stored } from "../harness/instance.js";
import type { Decide } from "../server/fault.js";
import { type Relay, startRelay } from "../server/relay.js";
import type { FaultSubject, Step } from "./subject.js";

/** A subject that is ready for a trial: its relay runs, and the provider's settings lead there. */
export interface Scene {
  readonly plugin: PluginDefinition;
  readonly resource: ResourceDefinition;
  readonly subject: FaultSubject;
  readonly config: unknown;
  readonly env: Environment | undefined;
  /** Undefined if the service acts out faults itself. */
  readonly relay: Relay | undefined;
  /** Has `decide` give the fault of each request from now on. */
  intercept(decide: Decide): void;
}

/** One resource instance, in the harness or under a real CLI. */
export interface Engine {
  /** Gives the provider's error, if any. It rejects for a mistake that no fault can excuse. */
  attempt(step: Step): Promise<string | undefined>;
  /** Must succeed and leave nothing to plan. Gives the action taken. */
  converge(step: Step): Promise<string>;
  import(id: string): Promise<void>;
  /** Undefined while the state has no object. */
  stored(): Promise<Stored | undefined>;
  /** Presses Ctrl-C, or kills the provider, during an attempt. */
  stop(how: "ctrl-c" | "kill"): Promise<void>;
  close(): Promise<void>;
}

/** The configuration with which a step is applied. */
export function configurationOf({ create, update }: FaultSubject, step: Step): unknown {
  return (step === "update" && update) || create;
}

/** Runs `work` in a scene, and then stops its relay. */
export async function inScene<T>(
  { plugin, resource }: Pick<Scene, "plugin" | "resource">,
  subject: FaultSubject,
  work: (scene: Scene) => Promise<T>,
): Promise<T> {
  if (!subject.url === !subject.intercept) throw new Error("The subject needs either url or intercept.");
  const relay = subject.url ? await startRelay([subject.url].flat()) : undefined;
  const urls = relay?.urls ?? [];
  const intercept = (decide: Decide): void => {
    if (relay) relay.traffic.decide = decide;
    else subject.intercept?.(decide);
  };
  try {
    const [config, env] = [subject.config?.(...urls), subject.env?.(...urls)];
    return await work({ plugin, resource, subject, config, env, relay, intercept });
  } finally {
    await relay?.close();
  }
}
