import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { expect, it, onTestFinished } from "vitest";
import { serveHttp } from "../../../providers/shared/simulator/http-server.js";
import { bundle } from "../bundle.js";
import { library } from "../fixtures/evaluate.js";
import { folderWith } from "../fixtures/folders.js";

const macAddon = Buffer.concat([Buffer.from("cffaedfe0c000001", "hex")], 64);
const manifest = {
  name: "native-mac",
  version: "1.0.0",
  os: ["darwin"],
  cpu: ["arm64"],
  scripts: { install: "exit 1" },
};
const tarball = gzipSync(
  createTar([
    { name: "package/package.json", data: JSON.stringify(manifest) },
    { name: "package/a.node", data: macAddon },
  ]),
);

it("asks npm for the compiled parts of other platforms, as the lock file pins them", async () => {
  const registry = await serveHttp({
    handle({ path }) {
      if (path.endsWith(".tgz")) return { body: tarball };
      const dist = {
        tarball: `${registry.url}/native-mac/-/native-mac-1.0.0.tgz`,
        integrity: `sha512-${hash("sha512", tarball, "base64")}`,
      };
      return path === "/native-mac"
        ? { json: { name: "native-mac", versions: { "1.0.0": { ...manifest, dist } } } }
        : { status: 404 };
    },
  });
  onTestFinished(registry.close);
  for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) delete process.env[name];
  process.env.npm_config_registry = registry.url;

  const optionalDependencies = { "native-here": "1.0.0", "native-mac": "1.0.0" };
  const root = await folderWith({
    ".npmrc": "update-notifier=false\nfetch-retries=0\n",
    ...library("native", { optionalDependencies }, { "index.js": "module.exports = 1;" }),
    ...library("native-here", { cpu: [process.arch] }, {}),
    "index.ts": 'export { default } from "native";',
  });
  writeFileSync(
    join(root, "node_modules/native-here/a.node"),
    Buffer.concat([Buffer.from(`${"7f454c46".padEnd(36, "0")}3e00`, "hex")], 64),
  );
  const build = (...targets: string[]) => bundle(join(root, "index.ts"), { targets });

  const { files } = await build("darwin_arm64");
  expect(files.get("files/node_modules/native/node_modules/native-mac/a.node")).toEqual(macAddon);
  await expect(build("darwin_arm64", "windows_amd64")).rejects.toThrow("and none for windows_amd64");

  const pinned = {
    ...manifest,
    optional: true,
    integrity: `sha512-${hash("sha512", "other bytes", "base64")}`,
  };
  const packages = { "": { optionalDependencies }, "node_modules/native-mac": pinned };
  writeFileSync(join(root, "package-lock.json"), JSON.stringify({ lockfileVersion: 3, packages }));
  await expect(build("darwin_arm64")).rejects.toThrow(/none for darwin_arm64|EINTEGRITY/);
});
