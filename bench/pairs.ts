/** Calls `stopClock` if it has cleaning up to do that should not count. */
export type Work = (stopClock: () => void) => unknown;

async function millisecondsOf(work: Work): Promise<number> {
  const start = performance.now();
  let end: number | undefined;
  await work(() => {
    end = performance.now();
  });
  return (end ?? performance.now()) - start;
}

function quantile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * fraction)] ?? Number.NaN;
}

/**
 * Times two pieces of work in pairs, each going first in turn, after one pair to warm up.
 * Gives the median of the pairs' ratios, its quartiles, and the median times.
 */
export async function compare(pairs: number, work: Work, baseline: Work): Promise<string> {
  const times: [number, number][] = [];
  for (let pair = 0; pair <= pairs; pair++) {
    const before = pair % 2 === 0 ? await millisecondsOf(baseline) : undefined;
    const ours = await millisecondsOf(work);
    const theirs = before ?? (await millisecondsOf(baseline));
    if (pair > 0) times.push([ours, theirs]);
  }
  const ratio = (fraction: number): string =>
    quantile(
      times.map(([ours, theirs]) => ours / theirs),
      fraction,
    ).toFixed(2);
  const median = (side: 0 | 1): string =>
    quantile(
      times.map((pair) => pair[side]),
      0.5,
    ).toFixed(1);
  return `${ratio(0.5)}× (${ratio(0.25)}–${ratio(0.75)}), ${median(0)} ms against ${median(1)} ms, ${pairs} pairs`;
}
