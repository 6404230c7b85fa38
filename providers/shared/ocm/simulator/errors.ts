import { randomUUID } from "node:crypto";

/** The service's refusal of a request. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    reason: string,
    readonly details?: unknown,
  ) {
    super(reason);
  }
}

/** Answers 400 with the reason, unless the condition holds. */
export function refuseUnless(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new Refusal(400, reason);
}

/** Gives the value, or answers 404. */
export function orNotFound<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Refusal(404, `${what} not found`);
  return value;
}

export function errorBody(status: number, reason: string, details?: unknown): unknown {
  return {
    kind: "Error",
    id: String(status),
    href: `/api/clusters_mgmt/v1/errors/${status}`,
    code: `CLUSTERS-MGMT-${status}`,
    reason,
    details,
    operation_id: randomUUID(),
  };
}
