// What an author tells `testFaults`, and is told by it.
import type { Input, Schema } from "../../schema/views.js";
import type { Written } from "../harness/resource.js";
import type { Fault, FaultKind } from "../server/fault.js";

export type Step = "create" | "update" | "delete";

/** A service, and how to manage one object in it. */
export interface FaultSubject<Settings extends Schema = Schema, S extends Schema = Schema> {
  /**
   * The service's URL, or several, as with a token endpoint on another host. A relay on loopback is put before
   * each. With a scheme other than `http` or `https`, it relays bytes, and the URL needs a port.
   */
  readonly url?: string | readonly string[];
  /** Gives the provider block, from the URLs that lead through the relay. */
  readonly config?: (...urls: string[]) => Input<Settings>;
  /** Gives environment variables for the provider, from the same URLs. */
  readonly env?: (...urls: string[]) => Readonly<Record<string, string | undefined>>;
  /** The resource's configuration. No such object may exist yet. */
  readonly create: Written<S>;
  /** A changed configuration that updates the object in place. Without it, the update is not tried. */
  readonly update?: Written<S>;
  /**
   * Lists the service's objects of this type, which are counted after each step. It must not go through the relay.
   * Without it, the resource's own `read` looks for whatever the service was seen to make.
   */
  readonly objects?: () => unknown;
  /** Throws unless the service holds what it should after a step. It takes the place of counting `objects`. */
  readonly check?: (step: Step) => unknown;
  /** The ID that an error must name if it asks for an import. By default, any that imports the object. */
  readonly importId?: () => string | undefined | Promise<string | undefined>;
  /**
   * Takes the place of `url` for a stand-in that acts out faults itself, as one for gRPC must. The stand-in
   * calls the latest `decide` with the name of each request.
   */
  readonly intercept?: (decide: (request: string) => Fault) => void;
  /** Stops a service that was started for one trial. */
  readonly close?: () => unknown;
}

/** One step of a resource under one fault. */
export interface FaultTrial {
  readonly step: Step;
  readonly kind: FaultKind | "ctrl-c" | "kill";
  /** The request that meets the fault, counted from 1; or, for Ctrl-C and kill, the first that changes `objects`. */
  readonly at: number | "first change";
  /** Whether every later request of the step meets it too. */
  readonly lasting?: boolean;
}

/** Which trials `testFaults` runs, and how. By default, all of them, in this process. */
export interface FaultOptions {
  /** Runs only this many trials, picked by `seed`. */
  readonly sample?: number;
  /** Picks the sample. 1 by default. */
  readonly seed?: number;
  /** The trials to run, such as one that failed, or a test that picks them. */
  readonly only?: readonly FaultTrial[] | ((trial: FaultTrial, index: number) => boolean);
  /** Kinds of fault that mean nothing to this service. */
  readonly without?: readonly FaultTrial["kind"][];
  /** How many times faster pauses pass. 100 by default. Lower it if the service's own work then times out. */
  readonly speed?: number;
  /**
   * Tries Ctrl-C and `kill -9` under a real CLI, in place of the service's faults. `entry` is the provider's entry
   * file, and `command` is `terraform` by default.
   */
  readonly cli?: { readonly entry: string | URL; readonly command?: string };
}

/** What `testFaults` tried, when all of it passed. */
export interface FaultReport {
  /** The trials that met their fault. One does not if its step ends in fewer requests than it did before. */
  readonly trials: readonly FaultTrial[];
  /** Each request on which the provider would have waited with no limit that the SDK's clock knows of. */
  readonly warnings: readonly string[];
}
