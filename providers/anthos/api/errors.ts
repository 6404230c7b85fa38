/** A service answered, but not with success. */
export class ServiceError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** The service's own name for the failure, such as `NotFound`. A gateway's page has none. */
    readonly reason: string | undefined,
    /** Milliseconds. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

/** The kubeconfig is missing, or does not describe the wanted context. */
export class KubeconfigError extends Error {}

export function isNotFound(error: unknown): boolean {
  const reasons = ["NotFound", "NOT_FOUND"];
  return error instanceof ServiceError && error.status === 404 && reasons.includes(error.reason ?? "");
}

export async function unlessNotFound<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}
