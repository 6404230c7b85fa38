import fc from "fast-check";
import { expect, it } from "vitest";
import { withEarlierLocks, withoutLocks } from "./lock-file.js";
import { configFile } from "./module.js";
import { retarget } from "./retarget.js";

const target = { address: "localhost/terrasmith/acme", constraint: ">= 0.1.0" };
const whole = '{ source = "localhost/terrasmith/acme", version = ">= 0.1.0" }';

function migrated(files: Record<string, string>): Record<string, string> {
  const parsed = Object.entries(files).map(([name, text]) => configFile(`/m/${name}`, text));
  const changes = retarget("/m", parsed, (source) =>
    /^(old|hashicorp)\/acme$/i.test(source) ? target : undefined,
  );
  return Object.fromEntries(changes.map(({ path, after }) => [path.slice(3), after]));
}

const required = (body: string) => `terraform {\n  required_providers {\n${body}\n  }\n}\n`;
const fill = (text: string, source: string, version: string) =>
  text.replaceAll("SOURCE", source).replaceAll("VERSION", version);

const layouts = {
  "on several lines": required(
    '    acme = {\n      source  = "SOURCE" # ours\n      version = "VERSION"\n    }',
  ),
  "under another local name, with aliases": required(
    '    a = { configuration_aliases = [a.east, a.west], "version": "VERSION", "source": "SOURCE" }',
  ),
  "with no version": required(
    '    acme = { source = "SOURCE" }\n    aws = { source = "x/aws", version = "1" }',
  ),
  "with a version in the provider block": `${required('acme = { source = "SOURCE" }')}provider "acme" {\n  version = "VERSION"\n  x { version = "1" }\n}\nprovider "aws" { version = "1" }`,
  "among look-alikes": `
    # terraform { required_providers { acme = { source = "old/acme" } } }
    /* " { */ // }
    locals {
      a = "\${replace("}\\"", "#", "{")} $\${ /*"
      b = <<-EOT
        terraform { required_providers { acme = { source = "old/acme" } } } } " \${ "}" }
        EOT
      c = { for k, v in {} : k => v if k == "caf\xe9" }
    }
    module "m" {
      source  = "old/acme"
      version = "1"
    }
${required('acme = /* was old/acme */ { source = "SOURCE", version = "VERSION" }')}`,
};

it.each(Object.entries(layouts))("changes only the two strings of a requirement %s", (_name, layout) => {
  for (const text of [layout, layout.replaceAll("\n", "\r\n"), `\xef\xbb\xbf${layout}`, layout.trimEnd()]) {
    expect(migrated({ "main.tf": fill(text, "Old/Acme", "~> 2.0") })).toEqual({
      "main.tf": fill(text, target.address, target.constraint),
    });
  }
});

it.each([
  '{"//": "a \\" ${", "terraform": {"required_providers": {"//": "x", "acme": {"source": "SOURCE", "version": "VERSION"}}}}',
  '{\r\n\t"terraform": [{\r\n\t"required_providers":\r\n[{"acme":\r\n{"version": "VERSION",\r\n"source": "SOURCE"}}]}]}',
  '{"terraform":{"required_providers":{"acme":{"source":"SOURCE"}}},"provider":{"acme":[{},{"version":"VERSION"}]}}',
])("keeps the layout of JSON: %j", (text) => {
  expect(migrated({ "a.tf.json": fill(text, "old\\/acme", "2.0.0") })).toEqual({
    "a.tf.json": fill(text, target.address, target.constraint),
  });
});

it.each([
  ['    acme = "~> 2.0"', `    acme = ${whole}`],
  ["    acme = {}", `    acme = ${whole}`],
  ['    acme = { version = "2" }', `    acme = ${whole}`],
  [
    '    acme = {\n      version = "2"\n    }',
    '    acme = {\n      source = "localhost/terrasmith/acme"\n      version = ">= 0.1.0"\n    }',
  ],
])("gives a source to %j", (before, after) => {
  expect(migrated({ "main.tf": required(before) })).toEqual({ "main.tf": required(after) });
});

it("declares a provider that a module uses without saying so", () => {
  const use = 'resource "acme_pool" "a" {}';
  expect(migrated({ "a.tf": use })).toEqual({ "terrasmith-providers.tf": required(`    acme = ${whole}`) });
  expect(migrated({ "a.tf": use, "b.tf": required('    aws = "1"').replaceAll("\n", "\r\n") })).toEqual({
    "b.tf": required(`    acme = ${whole}\n    aws = "1"`).replaceAll("\n", "\r\n"),
  });
  expect(migrated({ "a.tf": use, "b.tf": "terraform {\n  required_providers {}\n}\n" })).toEqual({
    "b.tf": required(`    acme = ${whole}`),
  });
  const json = migrated({ "a.tf": use, "b.tf.json": '{"terraform":{"required_providers":{"aws":"1"}}}' });
  expect(JSON.parse(json["b.tf.json"]).terraform.required_providers).toEqual({
    acme: { source: target.address, version: target.constraint },
    aws: "1",
  });
});

it("leaves alone another provider of the same name", () => {
  expect(
    migrated({ "a.tf": `${required('acme = { source = "other/acme" }')}resource "acme_pool" "a" {}` }),
  ).toEqual({});
  expect(migrated({ "a.tf": 'resource "acme_pool" "a" {\n  provider = other.east\n}' })).toEqual({});
});

it("reads any text to its end", () => {
  const piece = fc.constantFrom(
    ...'{}[]()"\\\n\r#,=: '.split(""),
    "${",
    "<<A\n",
    "A",
    "/*",
    "terraform",
    "acme",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), fc.constantFrom("a.tf", "a.tf.json"), (pieces, name) => {
      expect(migrated({ [name]: pieces.join("") })).toEqual({});
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it("edits the lock file block by block", () => {
  const block = (name: string, version = "1") => `provider "${name}" {\n  version = "${version}"\n}\n`;
  const isAcme = (address: string) => address.endsWith("/acme");
  const earlier = `# note\n\n${block("old/acme")}\n${block("x/aws")}`;
  expect(withoutLocks(earlier, isAcme)).toBe(`# note\n\n${block("x/aws")}`);
  expect(withEarlierLocks(`${block("new/acme")}\n${block("x/aws", "2")}`, earlier, isAcme)).toBe(
    `${block("x/aws", "2")}\n${block("old/acme")}`,
  );
});
