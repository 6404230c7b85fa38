import { expect, it } from "vitest";
import { layoutProblems } from "../scripts/imports/check.js";

const problems = (sources: Record<string, string>) => layoutProblems(new Map(Object.entries(sources)));

it.each([
  ["src/values/a/b/c.ts", 'import "../../../schema/x.js";', "only down"],
  ["src/lifecycle/runtime/a.ts", 'export type { X } from "../calls/x.js";', "only down"],
  ["src/cli/support/a.ts", 'await import("../../../providers/ocm/index.js");', "only down"],
  ["src/schema/a.ts", 'import { t } from "terrasmith";', "itself by name"],
  ["src/other/a.ts", "", "in no layer"],
  [
    "providers/ocm/common/a/b.ts",
    'type X = import("../../../talos/api/x.js").X;',
    "no provider imports another",
  ],
  ["providers/shared/net/a.ts", 'import "../../ocm/api/x.js";', "no provider imports another"],
  ["providers/ocm/api/a/b.ts", 'import type { X } from "../../common/x.js";', "only down"],
  ["providers/ocm/common/a.ts", 'import "../provider.js";', "only down"],
  ["providers/ocm/resources/a.ts", 'import "./b/schema.js";', "belongs in common/"],
  ["providers/ocm/resources/a.ts", 'import "../../../src/index.js";', "by name"],
  ["providers/ocm/api/a.ts", 'import { retry, type Context as C } from "terrasmith";', "and so of Context."],
  ["providers/ocm/api/a.ts", 'import * as sdk from "terrasmith";', "nothing of Terraform"],
  ["providers/ocm/index.ts", 'import "../shared/simulator/x.js";', "never in a provider's bundle"],
  ["providers/ocm/simulator/a/b.ts", 'import "../../api/x.js";', "shares no logic"],
  ["providers/shared/ocm/api/a.ts", 'import "../common/x.js";', "only down"],
  ["providers/shared/ocm/api/a.ts", 'import { t } from "terrasmith";', "nothing of Terraform"],
  ["providers/shared/ocm/simulator/a.ts", 'import "../api/x.js";', "shares no logic"],
  ["providers/rhcs/index.ts", 'import "../shared/ocm/simulator/x.js";', "never in a provider's bundle"],
  ["providers/talos/index.ts", 'import "../shared/ocm/api/x.js";', "no provider imports another"],
  ["providers/ocm/helpers.ts", "", "in no layer"],
])("refuses %s with %s", (file, text, problem) => {
  expect(problems({ [file]: text })).toEqual([expect.stringContaining(problem)]);
});

it("refuses a cycle, even of types, and a type that is both a file and a folder", () => {
  expect(
    problems({
      "src/values/a.ts": 'import "./b.js";',
      "src/values/b.ts": 'import type { A } from "./a.js";',
      "providers/ocm/resources/pool.ts": "",
      "providers/ocm/resources/pool/schema.ts": "",
    }),
  ).toEqual([
    "providers/ocm/resources/pool/schema.ts is in a type that is both a file and a folder.",
    "A cycle: src/values/a.ts > src/values/b.ts > src/values/a.ts.",
  ]);
});

it("accepts imports that point down", () => {
  expect(
    problems({
      "src/cli/commands/a/b.ts": 'import "../../../values/x.js"; import "node:fs";',
      "providers/ocm/resources/a/index.ts":
        'import "./b.js"; import "../../provider.js"; import "terrasmith";',
      "providers/ocm/api/a.ts": 'import { retry } from "terrasmith"; import "../../shared/net/x.js";',
      "providers/ocm/simulator/a.ts": 'import "../api/generated/x.js"; import "../../shared/simulator/x.js";',
    }),
  ).toEqual([]);
});
