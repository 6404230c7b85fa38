/** A running stand-in for a provider's service. */
export interface Simulation {
  /** Environment variables that point the provider at it. */
  readonly env: Record<string, string>;
  /** Values for the `variable` blocks of the provider's examples. */
  readonly variables: Record<string, string>;
  close(): Promise<void>;
}
