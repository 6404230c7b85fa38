import { randomUUID } from "node:crypto";

export class HubRefusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    /** Where the HTTP code stands for several. */
    readonly status?: string,
  ) {
    super(message);
  }
}

export interface Membership {
  name: string;
  externalId?: string | undefined;
  uniqueId: string;
  labels?: Record<string, string>;
  state: { code: "CREATING" | "READY" | "UPDATING" | "DELETING" };
}

interface Operation {
  name: string;
  done?: true;
  error?: { code: number; message: string };
  response?: object;
}

/** What the Hub remembers. Tests may change any field. */
export class HubState {
  /** Project numbers by project id. */
  readonly projects = new Map([
    ["demo-project", "100000000001"],
    ["other-project", "100000000002"],
  ]);
  /** By full name. */
  readonly memberships = new Map<string, Membership>();
  /** Full names below a membership's, such as `…/bindings/team`. */
  readonly subresources = new Set<string>();
  readonly tokens = new Set<string>();
  /** HTTP methods for which the caller lacks the permission. */
  readonly deniedMethods = new Set<string>();
  /** The agent's version when none is asked for. */
  version = "20210416-01-00";
  /** Milliseconds that an operation takes. */
  operationTime = 0;
  /** The next operation ends with this. */
  operationError: Operation["error"];

  readonly #operations = new Map<string, Operation>();
  readonly #byRequestId = new Map<string, Operation>();
  #running: { due: number; finish(): void }[] = [];

  /** Adds a membership that is ready at once. */
  register(project: string, id: string, externalId?: string): Membership {
    const name = `projects/${project}/locations/global/memberships/${id}`;
    const membership: Membership = { name, externalId, uniqueId: randomUUID(), state: { code: "READY" } };
    this.memberships.set(name, membership);
    return membership;
  }

  membership(name: string): Membership {
    const membership = this.memberships.get(name);
    if (!membership) throw new HubRefusal(404, `Resource '${name}' was not found`);
    return membership;
  }

  operation(name: string): Operation {
    const operation = this.#operations.get(name);
    if (!operation) throw new HubRefusal(404, `Resource '${name}' was not found`);
    return operation;
  }

  /** Runs `begin` now, and what it returns when the operation ends. A repeated request id does neither. */
  start(project: string, requestId: string | null, begin: () => (failed: boolean) => object): Operation {
    const earlier = requestId && this.#byRequestId.get(requestId);
    if (earlier) return earlier;
    const end = begin();
    const operation: Operation = {
      name: `projects/${project}/locations/global/operations/operation-${randomUUID()}`,
    };
    const error = this.operationError;
    this.operationError = undefined;
    this.#operations.set(operation.name, operation);
    if (requestId) this.#byRequestId.set(requestId, operation);
    const finish = (): void => {
      const response = end(error !== undefined);
      Object.assign(operation, { done: true }, error ? { error } : { response });
    };
    this.#running.push({ due: Date.now() + this.operationTime, finish });
    return operation;
  }

  /** Ends the operations that are due. */
  advance(now: number = Date.now()): void {
    for (const { due, finish } of this.#running) if (due <= now) finish();
    this.#running = this.#running.filter(({ due }) => due > now);
  }
}
