import type { Context, PrivateState } from "terrasmith";
import type { FactoryClient } from "../api/factory/client.js";
import type { Rollouts } from "./rollout/rollout.js";

/** What the operations of one run share. */
export interface Client {
  readonly factory: FactoryClient;
  readonly rollouts: Rollouts;
}

/** The `client` of a handler, which is made only when it is asked for. */
export type LazyClient = () => Promise<Client>;

/** What a handler that changes a node is given. An action has no private state. */
export interface ChangeContext extends Context {
  readonly client: LazyClient;
  readonly untimed: <T>(wait: Promise<T>) => Promise<T>;
  readonly privateState?: PrivateState;
}
