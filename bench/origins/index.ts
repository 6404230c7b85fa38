// Whole plans with each of our providers, against the origin that it replaces.
import { watchMemory } from "../memory.js";
import { compare } from "../pairs.js";
import type { Stage } from "../stage.js";
import { openPair } from "./pair.js";
import { type Subject, subjects } from "./subjects.js";

/** The providers that have an origin to be measured against. */
export const measured: ReadonlySet<string> = new Set(subjects.map(({ provider }) => provider));

/** `origins` has the path of a binary for each provider to measure. */
export async function* benchOrigins(
  stage: Stage,
  origins: ReadonlyMap<string, string>,
): AsyncGenerator<string> {
  if (origins.size === 0) yield "No origin was given, so none is measured. Add --origin NAME=PATH.";
  for (const [provider, binary] of origins) {
    await stage.install(provider, new URL(`../../providers/${provider}/index.ts`, import.meta.url));
    const mirror = await stage.installOrigin(provider, binary);
    for (const subject of subjects.filter((subject) => subject.provider === provider)) {
      for (const count of subject.counts) yield* measure(stage, subject, count, mirror);
    }
  }
}

async function* measure(
  stage: Stage,
  subject: Subject,
  count: number,
  mirror: string,
): AsyncGenerator<string> {
  const { ours, theirs, create, close } = await openPair(stage, subject, count, mirror);
  const plans = (...flags: string[]): Promise<string> =>
    compare(
      count === 1 ? 21 : 9,
      () => ours.run(["plan", ...flags]),
      () => theirs.run(["plan", ...flags]),
    );
  try {
    const title = `${subject.name}, ${count}, against the origin`;
    yield `${title}, plan to create: ${await plans()}`;
    await create();
    yield `${title}, plan of no change: ${await plans("-detailed-exitcode")}`;
    const memory = watchMemory(stage.root);
    await ours.run(["plan"], memory.env);
    yield `${subject.name}, ${count}, our peak memory: ${memory.take()} MB`;
  } finally {
    await close();
  }
}
