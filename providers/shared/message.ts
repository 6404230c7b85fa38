export function messageOf(error: unknown): string {
  // A name with several addresses fails with an AggregateError that has no message of its own.
  if (error instanceof AggregateError) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}
