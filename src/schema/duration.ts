const milliseconds: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};

/** The two µ are escaped because a bundler leaves patterns as they are, and Node reads pure ASCII much faster. */
const amounts = /(\d+(?:\.\d*)?|\.\d+)(ns|[u\u00b5\u03bc]s|ms|s|m|h)/gy;

export const durationForms = 'a duration such as "90s", "10m" or "1h30m"';

export function tryParseDuration(text: string): number | undefined {
  const body = text.trim().toLowerCase().replace(/^\+/, "");
  if (body === "0") return 0;
  let total = 0;
  let consumed = 0;
  for (const [part, amount, unit = ""] of body.matchAll(amounts)) {
    total += Number(amount) * (milliseconds[unit] ?? Number.NaN);
    consumed += part.length;
  }
  return consumed > 0 && consumed === body.length && Number.isFinite(total) ? total : undefined;
}

/** The milliseconds in a duration written as Terraform and Go write it, such as "1h30m". */
export function parseDuration(text: string): number {
  const duration = tryParseDuration(text);
  if (duration === undefined) throw new Error(`${JSON.stringify(text)} is not ${durationForms}.`);
  return duration;
}

export function formatDuration(duration: number): string {
  if (duration < 1000) return `${Math.round(duration)}ms`;
  const seconds = Math.round(duration / 100) / 10;
  const parts = [
    [Math.floor(seconds / 3600), "h"],
    [Math.floor(seconds / 60) % 60, "m"],
    [Number((seconds % 60).toFixed(1)), "s"],
  ] as const;
  return parts.map(([amount, unit]) => (amount > 0 ? amount + unit : "")).join("");
}
