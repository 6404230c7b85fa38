// Whole plans with each of our providers, against the origin that it replaces.
import { watchMemory } from "../memory.js";
import { compare } from "../pairs.js";
import type { Folder, Stage } from "../stage.js";
import { installFloor, recordPlan } from "./floor/index.js";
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
    const mirrors = {
      origin: await stage.installOrigin(provider, binary),
      floor: await installFloor(stage, provider),
    };
    for (const subject of subjects.filter((subject) => subject.provider === provider)) {
      for (const count of subject.counts) yield* measure(stage, subject, count, mirrors);
    }
  }
}

async function* measure(
  stage: Stage,
  subject: Subject,
  count: number,
  mirrors: Record<"origin" | "floor", string>,
): AsyncGenerator<string> {
  const { ours, theirs, another, create, close } = await openPair(stage, subject, count, mirrors.origin);
  const pairs = count === 1 ? 21 : 9;
  const plans = (...flags: string[]): Promise<string> =>
    compare(
      pairs,
      () => ours.run(["plan", ...flags]),
      () => theirs.run(["plan", ...flags]),
    );
  try {
    const title = `${subject.name}, ${count}, against the origin`;
    yield `${title}, plan to create: ${await plans()}`;
    await create();
    await untilQuiet(ours);
    yield `${title}, plan of no change: ${await plans("-detailed-exitcode")}`;
    const replay = await recordPlan(subject.provider, ours, await another(mirrors.floor));
    yield `${title}, its floor: ${await compare(pairs, replay, () => theirs.run(["plan"]))}`;
    // Our refresh asks every node for its configuration and health, and the origin's calls none.
    if (subject.provider === "talos") yield `${title}, without a refresh: ${await plans("-refresh=false")}`;
    const memory = watchMemory(stage.root);
    await ours.run(["plan"], memory.env);
    yield `${subject.name}, ${count}, our peak memory: ${memory.take()} MB`;
  } finally {
    await close();
  }
}

/** Waits for what was just made to come up. A refresh that warns of a silent node has not done its work. */
async function untilQuiet(folder: Folder): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const output = await folder.run(["plan", "-no-color"]);
    if (!output.includes("Warning:")) return;
    if (attempt === 10) throw new Error(`The plan to be measured keeps warning:\n${output}`);
  }
}
