// Checks the layout of the product's source. The linter's own rule matches only the text of a specifier.
import { readdirSync, readFileSync } from "node:fs";
import { layoutProblems } from "./check.js";

const isProduct = (path: string): boolean =>
  path.endsWith(".ts") && !/\.test\.ts$|\/(test|fixtures|generated)\//.test(path);

const paths = ["src", "providers"]
  .flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: "utf8" }).map((path) => `${root}/${path}`),
  )
  .map((path) => path.replaceAll("\\", "/"))
  .filter(isProduct);
const problems = layoutProblems(new Map(paths.map((path) => [path, readFileSync(path, "utf8")])));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
