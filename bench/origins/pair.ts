import { copyFileSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Folder, Stage } from "../stage.js";
import type { Setting, Subject } from "./subjects.js";

/** One configuration in two folders: one for our provider, and one for the origin. */
export interface Pair {
  readonly ours: Folder;
  readonly theirs: Folder;
  /** One more folder on our service, with no proxy between, for the provider in a mirror. */
  another(mirror: string): Promise<Folder>;
  /** Gives both a state with all their resources. */
  create(): Promise<void>;
  close(): Promise<void>;
}

const apply = (folder: Folder): Promise<string> => folder.run(["apply", "-auto-approve"]);
const stateOf = ({ path }: Folder): string => join(path, "terraform.tfstate");

/** Starts the services. `mirror` holds the origin. */
export async function openPair(stage: Stage, subject: Subject, count: number, mirror: string): Promise<Pair> {
  const { provider, takesOurState } = subject;
  function folderFor({ hcl, env, variables }: Setting, mirror?: string): Promise<Folder> {
    const given = Object.entries(variables).map(([name, value]) => [`TF_VAR_${name}`, value]);
    const source = `${provider} = { source = "localhost/terrasmith/${provider}" }`;
    return stage.configuration(
      crypto.randomUUID(),
      `terraform {\nrequired_providers {\n${source}\n}\n}\n${hcl}`,
      {
        mirror,
        env: { ...env, ...Object.fromEntries(given) },
      },
    );
  }
  async function generate(setting: Setting): Promise<string> {
    const folder = await folderFor(setting);
    await apply(folder);
    const { outputs } = JSON.parse(readFileSync(stateOf(folder), "utf8"));
    return JSON.stringify(Object.values<{ value: unknown }>(outputs)[0]?.value);
  }

  const start = (): Promise<Setting> =>
    subject.start(count, mkdtempSync(join(stage.root, "service-")), generate);
  const first = await start();
  const second = takesOurState ? first : await start();
  const [ours, theirs] = [await folderFor(first), await folderFor(second, mirror)];
  return {
    ours,
    theirs,
    another: (mirror) => folderFor({ ...first, env: first.directEnv ?? first.env }, mirror),
    async create() {
      await apply(ours);
      if (takesOurState) copyFileSync(stateOf(ours), stateOf(theirs));
      else await apply(theirs);
    },
    async close() {
      for (const setting of new Set([first, second])) await setting.close();
    },
  };
}
