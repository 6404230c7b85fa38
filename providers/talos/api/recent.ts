/**
 * Wraps a pure function, so that it answers from memory for the keys that it saw last. The nodes of a cluster
 * share their credentials and most of their configuration, which are slow to parse. A failure is not kept.
 */
export function keepingRecent<Input, Result>(
  compute: (input: Input) => Result,
  keyOf: (input: Input) => string = String,
): (input: Input) => Result {
  const recent = new Map<string, { result: Result }>();
  return (input) => {
    const key = keyOf(input);
    const entry = recent.get(key) ?? { result: compute(input) };
    recent.delete(key);
    recent.set(key, entry);
    const [oldest] = recent.keys();
    if (recent.size > MOST_KEPT && oldest !== undefined) recent.delete(oldest);
    return entry.result;
  };
}

/** Enough for the ten resources that Terraform works on at once, and what they share. */
const MOST_KEPT = 32;
