// The package as users get it: outside the checkout, from a tarball and from a git URL.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { readFiles } from "../src/bundle/files.js";
import { folderWith, greeter } from "../src/bundle/fixtures/folders.js";
import { npmInstall } from "../src/cli/fixtures/npm.js";
import { succeed } from "../src/cli/fixtures/run.js";
import { builtFile, ownPackage } from "../src/cli/support/own-package.js";
import { packageHash } from "../src/distribute/hash.js";
import { describeWith } from "./support/tools.js";

const resources = [
  "anthos_gke_connect_agent",
  "enos_host_info",
  "ocm_cluster",
  "prodvana_ecs_runtime",
  "rhcs_cluster_rosa_hcp",
  "talos_machine_bootstrap",
];
const scratch = mkdtempSync(join(tmpdir(), "ts-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function copyCheckout(folder: string, skipped: string[]): string {
  const filter = (path: string) => ![".git", ".tools", "node_modules", ...skipped].includes(basename(path));
  cpSync(ownPackage.root, folder, { recursive: true, filter });
  return folder;
}

let packing: Promise<string> | undefined;

/** Packs a copy without its `prepare` script, which would rebuild dist/ under the other tests. */
function tarball(): Promise<string> {
  packing ??= (async () => {
    const cwd = copyCheckout(join(scratch, "packed"), []);
    const manifest = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
    writeFileSync(join(cwd, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
    return join(cwd, (await succeed("npm", ["pack", "--offline", "--silent"], { cwd })).trim());
  })();
  return packing;
}

async function install(source: string): Promise<string> {
  const cwd = await folderWith({ "package.json": "{}" });
  await npmInstall(cwd, source);
  return cwd;
}

async function expectWorking(cwd: string, node: string, cli: string): Promise<void> {
  const home = await folderWith();
  // Settings that would break a provider if the demo let them through.
  const personal = { KUBECONFIG: "/absent", OCM_TOKEN: "mine", GOOGLE_APPLICATION_CREDENTIALS: "/absent" };
  const terrasmith = (...args: string[]) =>
    succeed(node, ["node_modules/.bin/terrasmith", ...args], {
      cwd,
      env: { HOME: home, TMPDIR: home, ...personal },
    });

  const demo = await terrasmith("demo", "--cli", cli);
  for (const type of resources) {
    expect(demo).toMatch(
      new RegExp(`${type}\\.\\w+.* created\\n(.+ = .+\\n)+.*no changes\\n.*${type}\\.\\w+.* destroyed`),
    );
  }
  expect(readdirSync(home)).toEqual([]);

  await terrasmith("install", join(await folderWith(greeter()), "src/index.ts"));
  await terrasmith("install");
  expect(readdirSync(join(home, ".terraform.d/plugins/localhost/terrasmith"))).toEqual(
    ["greeter", ...resources.map((type) => type.split("_")[0])].sort(),
  );
  const imports = `const [sdk, testing] = [await import("terrasmith"), await import("terrasmith/testing")];
    const { jsonClient } = await import("terrasmith/http");
    console.log(typeof sdk.provider, typeof testing.harness, typeof testing.workspace, typeof jsonClient);`;
  expect(await succeed(node, ["--input-type=module", "-e", imports], { cwd })).toBe(
    "function function function function\n",
  );
}

it("has exports that publint and attw accept", { tags: ["slow"] }, async () => {
  const bin = (name: string) => join(ownPackage.root, "node_modules/.bin", name);
  expect(await succeed(bin("publint"), ["--strict", await tarball()])).toContain("All good");
  const types = ["--profile", "esm-only", "--no-definitely-typed", "--format", "json", await tarball()];
  expect(JSON.parse(await succeed(bin("attw"), types)).analysis.types).toEqual({ kind: "included" });
});

describeWith(["terraform"], "the tarball", (cli) => {
  it("works on this Node, with Terraform", async () => {
    await expectWorking(await install(await tarball()), process.execPath, cli);
  }, 600_000);
});

describeWith(["oldest-node", "terraform"], "the tarball", (node, cli) => {
  it("works on Node 20.19, with Terraform", async () => {
    await expectWorking(await install(await tarball()), node, cli);
  });
});

describeWith(["lts-node", "tofu"], "a git URL", (node, cli) => {
  it("builds the same providers, and works on the current LTS, with OpenTofu", async () => {
    const repository = copyCheckout(join(scratch, "repository"), ["dist"]);
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Snapshot"]]) {
      await succeed("git", args, { cwd: repository });
    }
    const cwd = await install(`git+file://${repository}`);
    await expectWorking(cwd, node, cli);

    const theirs = await readFiles(join(cwd, "node_modules/terrasmith/dist/providers"));
    expect(packageHash(theirs)).toBe(packageHash(await readFiles(builtFile("providers"))));
  }, 600_000);
});
