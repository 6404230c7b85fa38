import fc from "fast-check";
import { expect, it } from "vitest";
import { queryFrom } from "./search.js";

const criteria = { repo: "builds", name: "*.zip", properties: { os: "linux", "git.sha": "4f2a" } };

// Go 1.26's text/template gives the same for each.
it.each([
  ['{"a": {"b": 1}}', '{"a": {"b": 1}}'],
  ["{{.Repo}}/{{ .Path }}/{{ $.Name }} {{ .Limit }}", "builds//*.zip 1"],
  ["a \n{{- .Repo -}}\n b {{- /* }} */ -}} c {{/* x */}}", "abuildsbc "],
  ["{{ if .Path }}p{{ else if .Name }}n{{ else }}-{{ end }}", "n"],
  ["{{ if and .Repo (not .Path) }}y{{ end }}{{ or .Path .Name }}{{ and .Repo .Name }}", "y*.zip*.zip"],
  [
    "{{ range $k, $v := .Properties }}{{ $k }}={{ $v }}/{{ . }};{{ end }}",
    "git.sha=4f2a/4f2a;os=linux/linux;",
  ],
  ["{{ range $v := .Properties }}{{ $v }}{{ $.Repo }}{{ end }}", "4f2abuildslinuxbuilds"],
  ["{{ $n := 0 }}{{ range .Properties }}{{ if $n }},{{ end }}{{ $n = 1 }}x{{ end }}", "x,x"],
  ['{{ $a := "out" }}{{ if true }}{{ $a := "in" }}{{ $a }}{{ end }}{{ $a }}', "inout"],
  [
    "{{ with .Path }}{{ . }}{{ else }}none{{ end }}{{ with $r := .Repo }}{{ . }}{{ $r }}{{ end }}",
    "nonebuildsbuilds",
  ],
  ['{{ index .Properties "git.sha" }}{{ .Properties.os }}{{ len .Properties }}', "4f2alinux2"],
  ["{{ if .Properties.absent }}y{{ else }}n{{ end }}", "n"],
  ['{{ eq .Repo "a" "builds" }} {{ ne .Repo `builds` }}', "true false"],
  [
    '{{ .Name | printf "%d%% %s:%q" 5 .Repo }} {{ print 1 2 "a" 3 }} {{ "}}" }}',
    '5% builds:"*.zip" 1 2a3 }}',
  ],
])("fills in %s", (template, expected) => {
  expect(queryFrom(template, criteria)).toBe(expected);
});

it.each([
  ["{{ .Repo", "never closed"],
  ["{{ if .Repo }}", "{{ if }} has no {{ end }}"],
  ["{{ end }}", "belongs to no if"],
  ["{{ .Repository }}", "there is no .Repository. The fields are .Repo,"],
  ["{{ $x }}", "$x is not declared"],
  ["{{ .Repo | urlquery }}", '"urlquery" is not supported'],
  ["{{ .Properties }}", "cannot be printed whole"],
  [`${"{{ range $.Properties }}".repeat(30)}${"{{ end }}".repeat(30)}`, "repeats more than"],
  ["x".repeat(70_000), "limit of 64 KiB"],
])("refuses a faulty template (%#)", (template, problem) => {
  expect(() => queryFrom(template, criteria)).toThrow(problem);
});

it("keeps any value inside its quotes", () => {
  const template = '["\\"{{ .Name }}", {{ printf "%q" .Name }}, "{{ .Name }}{{ .Name }}"]';
  const holds = (name: string) =>
    void expect(JSON.parse(queryFrom(template, { name }))).toEqual([`"${name}`, name, name + name]);
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...'"\\\n{}é ') }), holds), { seed: 1 });
});

it("fails on any other text only with an error of its own", () => {
  const words = [
    "{{",
    "}}",
    " ",
    "-",
    "if",
    "else",
    "end",
    "range",
    ".Repo",
    "$a",
    ":=",
    "(",
    ")",
    "|",
    "or",
    "`",
  ];
  const holds = (name: string) => {
    try {
      queryFrom(name, criteria);
    } catch (error) {
      expect(error.name).toBe("Error");
    }
  };
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...words), maxLength: 12 }), holds), {
    seed: 1,
    numRuns: 500,
  });
});
