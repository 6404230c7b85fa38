import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { underCli } from "./fixtures/service.js";

const runtime_id = expect.stringMatching(/^rt-/);

describeWith(["terraform"], "the example", (cli) => {
  test.each([
    ["basic", { runtime: "production", runtime_id }],
    ["application", { namespace: "pvn-shop-production" }],
    ["write-only-key", { runtime_id }],
    ["kubernetes", { runtime_id, labels: { env: "staging", team: "platform" } }],
  ])("%s applies", async (name, outputs) => {
    const { tf } = await underCli(cli);
    await tf.apply(
      await readFile(new URL(`../../../examples/prodvana/${name}/main.tf`, import.meta.url), "utf8"),
    );
    expect(await tf.outputs()).toMatchObject(outputs);
  });
});
