// Runs every buf.gen.yaml in the project. Paths in those files are relative to the project's root.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";

const folders = [
  "src/plugin",
  ...readdirSync("providers").flatMap((name) => [`providers/${name}/api`, `providers/${name}/simulator`]),
];

for (const template of folders.map((folder) => `${folder}/buf.gen.yaml`).filter(existsSync)) {
  execFileSync("node_modules/.bin/buf", ["generate", "--template", template], { stdio: "inherit" });
}
