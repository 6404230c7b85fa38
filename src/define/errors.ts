import { inspect } from "node:util";

/** An attribute's name, or the names, keys and indexes that lead to a value. */
export type AttributePath = string | readonly (string | number)[];

/** An error that Terraform shows against one attribute. Any other error may be thrown too. */
export class ProviderError extends Error {
  override readonly name: string = "ProviderError";
  readonly path: AttributePath | undefined;

  constructor(message: string, options: { path?: AttributePath; cause?: unknown } = {}) {
    super(message, options);
    this.path = options.path;
  }
}

/** The messages of an error and of its causes, without those that an earlier one already quotes. */
export function messagesOf(error: unknown): string[] {
  const messages: string[] = [];
  const pending = [error];
  // A chain of causes can be a cycle.
  for (let seen = 0; seen < 10 && pending.length > 0; seen++) {
    const current = pending.shift();
    const message = messageOf(current);
    if (message !== "" && !messages.some((earlier) => earlier.includes(message))) messages.push(message);
    if (current instanceof AggregateError) pending.push(...current.errors);
    if (current instanceof Error && current.cause !== undefined) pending.push(current.cause);
  }
  return messages;
}

function messageOf(error: unknown): string {
  const message = typeof error === "object" && error !== null && "message" in error ? error.message : error;
  return (
    typeof message === "string" ? message : inspect(message, { breakLength: Number.POSITIVE_INFINITY })
  ).trim();
}
