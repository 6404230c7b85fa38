import type { Workspace } from "../src/testing/driver/index.js";

export async function run(tf: Workspace, ...args: string[]): Promise<void> {
  const { code, stderr } = await tf.run(args);
  if (code !== 0) throw new Error(`terraform ${args.join(" ")} failed:\n${stderr}`);
}

export async function seconds(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export function median(values: number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1] ?? Number.NaN;
}
