import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { writeFiles } from "../../src/bundle/files.js";
import { terrasmith } from "../../src/cli/fixtures/run.js";
import { bundledNames } from "../../src/cli/support/bundled.js";
import { describeWith } from "../support/tools.js";
import { recordAdvice, referenceFolder } from "./recorded.js";
import { bundledWorkspace } from "./schema-snapshot.js";

function filesIn(folder: string, extension: string): [string, string][] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(extension),
  );
  return paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]);
}

it.each(bundledNames())("has a current reference for %s, with an example on every page", async (name) => {
  const { code, stderr } = await terrasmith(["docs", name, "--check", "--out", referenceFolder(name)]);
  expect({ code, stderr }, `The reference would change. ${recordAdvice}`).toEqual({ code: 0, stderr: "" });
  const pages = filesIn(referenceFolder(name), ".md");
  expect(pages.filter(([, text]) => !text.includes("## Example Usage")).map(([path]) => path)).toEqual([]);
});

describeWith(["terraform"], "the reference's examples", (cli) => {
  // Each is a module of one configuration, so that they cannot lean on each other and one run checks them all.
  it("pass `terraform validate`", async () => {
    const files = new Map<string, string>();
    const calls = ['variable "unknown" {}'];
    for (const name of bundledNames()) {
      const required = {
        terraform: { required_providers: { [name]: { source: `localhost/terrasmith/${name}` } } },
      };
      for (const [path, text] of filesIn(
        join(import.meta.dirname, "../../providers", name, "examples"),
        ".tf",
      )) {
        // A provider block is checked only if something uses it, and queries belong to the root.
        if (path === "provider.tf" || path.startsWith("list-resources/")) {
          files.set(path === "provider.tf" ? `${name}.tf` : `${basename(path, ".tf")}.tfquery.hcl`, text);
          continue;
        }
        const module = `${name}-${path.replace(".tf", "").replace("/", "-")}`;
        files.set(`${module}/main.tf`, text).set(`${module}/providers.tf.json`, JSON.stringify(required));
        const inputs = [...text.matchAll(/^variable "(\w+)"/gm)].map(([, input]) => `${input} = var.unknown`);
        calls.push([`module "${module}" {`, `source = "./${module}"`, ...inputs, "}"].join("\n"));
      }
    }
    const tf = await bundledWorkspace(cli);
    onTestFinished(() => tf.close());
    await writeFiles(tf.dir, files.set("main.tf", calls.join("\n")));

    const { diagnostics } = JSON.parse((await tf.run(["validate", "-query", "-json"])).stdout);
    const problems = diagnostics.map(
      ({ range, summary, detail }) => `${range?.filename}: ${summary}: ${detail}`,
    );
    // The page of a deprecated type has an example too.
    const ownDeprecation = /-(\w+)\/main\.tf: \1 is deprecated: /;
    expect(problems.filter((problem: string) => !ownDeprecation.test(problem))).toEqual([]);
    expect(calls.length).toBeGreaterThan(bundledNames().length * 2);
  });
});
