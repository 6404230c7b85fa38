import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { writeFiles } from "../../../bundle/files.js";
import { folderWith, greeter } from "../../../bundle/fixtures/folders.js";
import { terrasmith } from "../../fixtures/run.js";

it("writes a page in the registries' layout for every kind of type", async () => {
  const cwd = await folderWith();
  const entry = fileURLToPath(new URL("../../../../test/sdk/fixtures/acme.ts", import.meta.url));
  expect(await terrasmith(["docs", entry], { cwd })).toMatchObject({ code: 0, stderr: "" });

  const expected = {
    "index.md": [
      "Must be set, here or with `ACME_FILE`.",
      "(String, Sensitive) Can be set with `ACME_TOKEN`.",
    ],
    "resources/pool.md": [
      "### Required\n\n- `cluster` (String) **A change forces replacement.**\n",
      "`replicas` (Number) Must be a whole number. Must be at least 0. Defaults to `2`.\n",
      "`note` (String, Deprecated) **Deprecated:** Use labels.",
      "`password_wo` (String, Write-only)",
      "## Timeouts\n\n- `create`: `5m`",
      "## Identity\n\n- `id` (String)\n- `cluster` (String)",
      'to = acme_pool.example\n  id = "cluster,id"',
    ],
    "data-sources/census.md": ["Exactly one of `cluster` and `zone` must be set."],
    "ephemeral-resources/lease.md": ['Defaults to `"reader"`.'],
    "list-resources/pool.md": ["(../resources/pool.md)"],
    "actions/restart.md": ["# acme_restart (Action)"],
    "functions/join.md": ["provider::acme::join(separator string, words string...) object"],
  };
  for (const [path, phrases] of Object.entries(expected)) {
    const page = readFileSync(join(cwd, "docs", path), "utf8");
    expect(Object.keys(parse(page.split("---\n")[1]))).toEqual(["page_title", "subcategory", "description"]);
    for (const phrase of phrases) expect(page).toContain(phrase);
  }
});

it("keeps its own pages current, and touches no others", async () => {
  const example = 'data "greeter_greeting" "it" {\n}\n';
  const cwd = await folderWith(
    greeter({
      "src/examples/data-sources/greeter_greeting.tf": `\uFEFF${example.replaceAll("\n", "\r\n")}`,
      "src/examples/data-sources/greeting.tf": "",
      "docs/index.md": "By hand",
    }),
  );
  const docs = (...args: string[]) => terrasmith(["docs", ...args], { cwd });
  expect(await docs()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/overwritten:\s+docs\/index.md/),
  });
  expect(readdirSync(join(cwd, "docs"))).toEqual(["index.md"]);

  expect((await docs("--out", "out")).stderr).toContain("greeting.tf is named after no type");
  const page = readFileSync(join(cwd, "out/data-sources/greeting.md"), "utf8");
  expect(page).toContain(`\`\`\`terraform\n${example}\`\`\``);

  const files = {
    "data-sources/greeting.md": page.replaceAll("\n", "\r\n"),
    "resources/dropped.md": page,
    "resources/notes.md": "By hand",
  };
  await writeFiles(join(cwd, "out"), new Map(Object.entries(files)));
  const checked = await docs("--out", "out", "--check");
  expect(checked).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(":\n\n  out/resources/dropped.md\n\n"),
  });
  expect(existsSync(join(cwd, "out/resources/dropped.md"))).toBe(true);
  await docs("--out", "out");
  expect(readdirSync(join(cwd, "out/resources"))).toEqual(["notes.md"]);
});

it("groups pages by subcategory, and takes guides from a folder or where they were written", async () => {
  const index = `import { provider, t } from "terrasmith";
    const acme = provider("acme");
    const pool = acme.resource("pool", {
      subcategory: 'Compute: "big"', schema: { id: t.string() }, identity: ["id"], create() {}, read: ({ state }) => state,
    });
    const user = acme.resource("user", { schema: {}, create() {} });
    export default acme.plugin([pool, user, acme.list(pool, { schema: {}, list: () => [] })]);`;
  const cwd = await folderWith(
    greeter({
      "src/index.ts": index,
      "guides/start.md": "\uFEFF```sh\r\n# a comment\r\n```\r\n\r\n# Getting [started]\r\n",
      "guides/v2.md": "---\nsubcategory: Upgrades\npage_title: 'What''s new'\n---\nText",
      "docs/guides/faq.md": '---\npage_title: "Questions"\n---\nBy hand',
    }),
  );
  expect(await terrasmith(["docs"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  const page = (path: string) => readFileSync(join(cwd, "docs", path), "utf8");
  const frontMatter = (path: string) => parse(page(path).split("---\n")[1]);
  expect(
    ["resources/pool.md", "list-resources/pool.md", "resources/user.md"].map(
      (path) => frontMatter(path).subcategory,
    ),
  ).toEqual(['Compute: "big"', 'Compute: "big"', ""]);
  expect(frontMatter("guides/start.md")).toEqual({ page_title: "Getting [started]" });
  expect(frontMatter("guides/v2.md")).toEqual({ page_title: "What's new", subcategory: "Upgrades" });
  expect(page("index.md")).toContain(
    [
      "## Guides",
      "- [Getting \\[started\\]](guides/start.md)\n- [Questions](guides/faq.md)",
      "### Upgrades",
      "- [What's new](guides/v2.md)",
      "## Resources",
      "- [`acme_user`](resources/user.md)",
      '### Compute: "big"',
      "- [`acme_pool`](resources/pool.md)",
    ].join("\n\n"),
  );

  rmSync(join(cwd, "guides/v2.md"));
  await terrasmith(["docs"], { cwd });
  expect(readdirSync(join(cwd, "docs/guides"))).toEqual(["faq.md", "start.md"]);
});
