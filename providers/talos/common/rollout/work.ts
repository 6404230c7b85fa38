import { messageOf } from "terrasmith";
import { clusterKey } from "../../api/credentials.js";
import { canonicalEndpoint } from "../../api/endpoint.js";
import { isBlank } from "../../api/failures.js";
import type { Vitals } from "../../api/vitals.js";
import type { ChangeContext } from "../client.js";
import { type Access, nameOf, type Session, withNode } from "../node-session.js";
import type { Role, Rollout, Task } from "./rollout.js";

/** One operation on one node, as a part of its cluster's rollout. */
export interface Work extends Session {
  readonly access: Access;
  readonly context: ChangeContext;
  readonly rollout: Rollout;
  readonly task: Task;
  /** What the node last said of itself. */
  vitals?: Vitals;
  /** Further connections, which end with the work. */
  readonly opened: { close(): void }[];
}

/** A node that was configured a moment ago is in maintenance mode. */
export class Wiped extends Error {}

/** For an attempt on a configured node: a blank one ends the wait, since it would stay blank. */
export function unlessWiped<T>(attempt: () => Promise<T>): () => Promise<T> {
  return () =>
    attempt().catch((error: unknown) => {
      throw isBlank(error) ? new Wiped(messageOf(error)) : error;
    });
}

/** Runs `use` on a node. If that fails and leaves the node in trouble, the rest of the rollout stops. */
export async function workOnNode<T>(
  access: Access,
  start: { role: Role; isMissing?: boolean },
  context: ChangeContext,
  use: (work: Work) => Promise<T>,
): Promise<T> {
  const rollout = (await context.client()).rollouts.of(clusterKey(access.credentials.ca));
  const task: Task = {
    name: nameOf(access),
    endpoint: canonicalEndpoint(access.endpoint),
    role: start.role,
    isMissing: start.isMissing && start.role === "worker" && rollout.limits("worker"),
  };
  const opened: Work["opened"] = [];
  rollout.tasks.add(task);
  try {
    return await withNode(access, context, (session) =>
      use({ ...session, access, context, rollout, task, opened }),
    );
  } catch (error) {
    if (!rollout.settings.isOn || !(task.isTouched || task.isMissing)) throw error;
    rollout.failed ??= task.name;
    throw new Error(
      `${messageOf(error)}\nNo further node of this cluster is started on. ${rollout.progress()}`,
    );
  } finally {
    rollout.end(task);
    for (const connection of opened) connection.close();
  }
}
