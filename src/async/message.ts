import { inspect } from "node:util";

/** Words a thrown value and its causes as one text, for a warning or a log line, which take no error. */
export function messageOf(error: unknown): string {
  return messagesOf(error).reduce(
    (text, cause) => (text === "" ? cause : `${text}${/[.!?]$/.test(text) ? "" : ":"} ${cause}`),
    "",
  );
}

/** The messages of an error and of its causes, without those that an earlier one already quotes. */
export function messagesOf(error: unknown): string[] {
  const messages: string[] = [];
  const pending = [error];
  // A chain of causes can be a cycle.
  for (let seen = 0; seen < 10 && pending.length > 0; seen++) {
    const current = pending.shift();
    const message = ownMessage(current);
    if (message !== "" && !messages.some((earlier) => earlier.includes(message))) messages.push(message);
    if (current instanceof AggregateError) pending.push(...current.errors);
    if (current instanceof Error && current.cause !== undefined) pending.push(current.cause);
  }
  return messages;
}

function ownMessage(error: unknown): string {
  const message = typeof error === "object" && error !== null && "message" in error ? error.message : error;
  return (
    typeof message === "string" ? message : inspect(message, { breakLength: Number.POSITIVE_INFINITY })
  ).trim();
}
