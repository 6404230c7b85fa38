// State that a release wrote, or that the origin wrote, must open for good and plan no change.
import { existsSync, readdirSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Workspace, workspace } from "terrasmith/testing";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "./tools.js";

export interface StoredStateService {
  readonly env?: Record<string, string>;
  readonly variables?: Record<string, string>;
  /** Text that differs between runs, such as a port or a key. It is `{{name}}` in the state file. */
  readonly placeholders?: Record<string, string>;
  close(): unknown;
}

export interface StoredStates {
  /** Holds pairs of `NAME.tf` and `NAME.state.json`. */
  readonly folder: URL;
  /** As for `workspace`. The states name the provider by these addresses. */
  readonly providers: Record<string, URL>;
  /**
   * Starts the service. Unless `recording`, it must already hold what the state describes.
   * A state is recorded when `RECORD_STATES=1` is set and its `.tf` has none; no state is ever rewritten.
   */
  start(options: { name: string; recording: boolean }): Promise<StoredStateService>;
}

export function testStoredStates({ folder, providers, start }: StoredStates): void {
  const names = readdirSync(folder).flatMap((file) => /^(.+)\.tf$/.exec(file)?.[1] ?? []);

  describeWith(["terraform"], "stored state", (cli) => {
    test.each(names)("%s opens and plans no change", async (name) => {
      const stored = new URL(`${name}.state.json`, folder);
      const hcl = await readFile(new URL(`${name}.tf`, folder), "utf8");

      async function open(recording: boolean): Promise<[Workspace, [string, string][]]> {
        const service = await start({ name, recording });
        onTestFinished(async () => void (await service.close()));
        const tf = await workspace({ cli, providers, env: service.env, variables: service.variables });
        onTestFinished(() => tf.close());
        await tf.write(hcl);
        const pairs = Object.entries(service.placeholders ?? {}).map(([key, value]): [string, string] => [
          `{{${key}}}`,
          JSON.stringify(value).slice(1, -1),
        ]);
        return [tf, pairs.sort(([, a], [, b]) => b.length - a.length)];
      }

      if (process.env.RECORD_STATES && !existsSync(stored)) {
        const [tf, pairs] = await open(true);
        await tf.apply();
        const written = await readFile(join(tf.dir, "terraform.tfstate"), "utf8");
        const general = pairs.reduce((text, [key, value]) => text.split(value).join(key), written);
        await writeFile(stored, `${JSON.stringify(JSON.parse(general), null, 2)}\n`);
      }

      const [tf, pairs] = await open(false);
      const state = pairs.reduce(
        (text, [key, value]) => text.split(key).join(value),
        await readFile(stored, "utf8"),
      );
      await writeFile(join(tf.dir, "terraform.tfstate"), state);
      expect(JSON.parse(state).resources).not.toEqual([]);
      expect(await tf.plan()).toEqual({});
    });
  });
}
