// State that a release wrote, or that the origin wrote, must open for good and plan no change.
import { existsSync, readdirSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Workspace, workspace } from "terrasmith/testing";
import { expect, onTestFinished, test } from "vitest";
import { stateForOrigin } from "../../src/cli/commands/migrate/hand-back.js";
import { readModule } from "../../src/cli/commands/migrate/module.js";
import { instancesOf, providersIn, readState } from "../../src/cli/commands/migrate/state.js";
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

  const storedAs = (name: string): URL => new URL(`${name}.state.json`, folder);

  async function open(
    cli: string,
    name: string,
    recording: boolean,
  ): Promise<[Workspace, [string, string][]]> {
    const service = await start({ name, recording });
    onTestFinished(async () => void (await service.close()));
    const tf = await workspace({ cli, providers, env: service.env, variables: service.variables });
    onTestFinished(() => tf.close());
    await tf.write(await readFile(new URL(`${name}.tf`, folder), "utf8"));
    const pairs = Object.entries(service.placeholders ?? {}).map(([key, value]): [string, string] => [
      `{{${key}}}`,
      JSON.stringify(value).slice(1, -1),
    ]);
    return [tf, pairs.sort(([, a], [, b]) => b.length - a.length)];
  }

  async function restore(cli: string, name: string): Promise<[Workspace, string]> {
    const [tf, pairs] = await open(cli, name, false);
    const state = pairs.reduce(
      (text, [key, value]) => text.split(key).join(value),
      await readFile(storedAs(name), "utf8"),
    );
    await writeFile(join(tf.dir, "terraform.tfstate"), state);
    expect(JSON.parse(state).resources).not.toEqual([]);
    return [tf, state];
  }

  describeWith(["terraform"], "stored state", (cli) => {
    test.each(names)("%s opens and plans no change", async (name) => {
      if (process.env.RECORD_STATES && !existsSync(storedAs(name))) {
        const [tf, pairs] = await open(cli, name, true);
        await tf.apply();
        const written = await readFile(join(tf.dir, "terraform.tfstate"), "utf8");
        const general = pairs.reduce((text, [key, value]) => text.split(value).join(key), written);
        await writeFile(storedAs(name), `${JSON.stringify(JSON.parse(general), null, 2)}\n`);
      }

      const [tf] = await restore(cli, name);
      expect(await tf.plan()).toEqual({});
    });

    const ofOrigins = names.filter((name) => !/^\d/.test(name));
    test.for(ofOrigins)("%s can go back to its origin after an apply", { tags: ["slow"] }, async (name) => {
      const [tf, before] = await restore(cli, name);
      expect(await tf.run(["apply", "-auto-approve"])).toMatchObject({ code: 0 });
      const applied = readState("default", await readFile(join(tf.dir, "terraform.tfstate"), "utf8"));
      const context = { files: await readModule(tf.dir), backup: readState("default", before) };
      const after = stateForOrigin(applied, providersIn(applied)[0], context) ?? applied.text;
      expectSameOutline(before, after);
    });
  });
}

/** A value with the type of each leaf in its place, since a refresh may find other facts. */
const outline = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value), (_key, part) => (typeof part === "object" ? part : typeof part));

/** A value without the attributes, at any depth, that the other lacks. */
function within(value, other): unknown {
  if (!(value instanceof Object && other instanceof Object)) return value;
  if (Array.isArray(value)) return value.map((item, at) => within(item, other[at]));
  const shared = Object.entries(value).filter(([name]) => name in other);
  return Object.fromEntries(shared.map(([name, part]) => [name, within(part, other[name])]));
}

/** An origin passes over attributes that it does not have, but may fail on a value where it stored null. */
function expectSameOutline(before: string, after: string): void {
  const later = new Map(instancesOf(JSON.parse(after)).map(({ address, instance }) => [address, instance]));
  for (const { address, resource, instance } of instancesOf(JSON.parse(before))) {
    if (resource.mode !== "managed") continue;
    const { schema_version, attributes } = later.get(address);
    expect(schema_version, address).toBe(instance.schema_version);
    expect(outline(within(attributes, instance.attributes)), address).toEqual(
      outline(within(instance.attributes, attributes)),
    );
  }
}
