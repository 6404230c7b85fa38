import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { loopbackCertificates } from "../../../../providers/shared/simulator/certificates.js";
import { serveHttp } from "../../../../providers/shared/simulator/http-server.js";
import { describeEachCli, describeSlowWith, describeWith } from "../../../../test/support/tools.js";
import { readFiles } from "../../../bundle/files.js";
import { folderWith, greeter, greeterConfig } from "../../../bundle/fixtures/folders.js";
import { hostTarget } from "../../../bundle/targets.js";
import { sha256 } from "../../../distribute/hash.js";
import { serveNodeBuilds } from "../../../distribute/standalone/fixtures/node-mirror.js";
import { succeed, terrasmith } from "../../fixtures/run.js";
import { ownPackage } from "../../support/own-package.js";

const prefix = "terraform-provider-greeter_1.2.3";

/** Serves release/mirror over HTTPS, and returns the environment in which a CLI uses it alone. */
async function serveMirror(cwd: string) {
  const { ca, server } = await loopbackCertificates();
  const { url, close } = await serveHttp({
    tls: server,
    handle: ({ path }) => ({
      headers: { "content-type": path.endsWith(".json") ? "application/json" : "application/zip" },
      body: readFileSync(join(cwd, "release/mirror", path)),
    }),
  });
  onTestFinished(close);
  writeFileSync(join(cwd, "ca.pem"), ca);
  writeFileSync(join(cwd, "cli.tfrc"), `provider_installation {\n network_mirror { url = "${url}/" }\n}`);
  return { SSL_CERT_FILE: join(cwd, "ca.pem"), TF_CLI_CONFIG_FILE: join(cwd, "cli.tfrc") };
}

describeEachCli("release", (cli) => {
  it("makes a network mirror that init installs from", async () => {
    const cwd = await folderWith(greeter({ "main.tf": greeterConfig("someone/greeter") }));
    await terrasmith(["release", "--as", "someone/greeter"], { cwd });
    const env = await serveMirror(cwd);
    expect(await succeed(cli, ["init", "-no-color"], { cwd, env })).toContain("v1.2.3 (verified checksum)");
    expect(await succeed(cli, ["plan", "-no-color"], { cwd, env })).toContain('text = "HELLO"');

    const [hash] = /h1:.*/.exec((await terrasmith(["build"], { cwd })).stdout);
    expect(readFileSync(join(cwd, ".terraform.lock.hcl"), "utf8")).toContain(hash);
  });
});

it("is reproducible, keeps earlier versions, and never changes one", async () => {
  const cwd = await folderWith(greeter());
  await terrasmith(["release"], { cwd, env: { TZ: "Pacific/Auckland" } });
  const first = await readFiles(join(cwd, "release"));
  expect([...first.keys()].filter((path) => statSync(join(cwd, "release", path)).mode & 0o111)).toEqual([]);
  expect((await terrasmith(["release"], { cwd, env: { TZ: "America/Lima" } })).code).toBe(0);

  writeFileSync(join(cwd, "src/word.ts"), 'export const word = () => "bye";');
  expect((await terrasmith(["release"], { cwd })).stderr).toContain("exists with other contents");
  expect(await readFiles(join(cwd, "release"))).toEqual(first);

  writeFileSync(join(cwd, "package.json"), '{ "version": "1.3.0" }');
  await terrasmith(["release"], { cwd });
  const index = readFileSync(join(cwd, "release/mirror/localhost/terrasmith/greeter/index.json"), "utf8");
  expect(JSON.parse(index)).toEqual({ versions: { "1.2.3": {}, "1.3.0": {} } });
});

it("releases a script for the platforms given, which cannot be Windows", async () => {
  const cwd = await folderWith(greeter());
  const release = (platforms: string) => terrasmith(["release", "--platform", platforms], { cwd });
  expect(await release("all")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Add --standalone"),
  });
  expect(await release("linux_x64")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Choose from"),
  });
  expect((await release("Linux, darwin_arm64")).stdout).toContain(
    "for darwin_arm64, linux_amd64, linux_arm64.",
  );
});

describeWith(["gpg"], "release --key", (gpg) => {
  it("signs the checksums of the zips and the manifest", async () => {
    const cwd = await folderWith(greeter());
    const home = await folderWith();
    const options = { cwd, env: { GNUPGHOME: home, PATH: `${join(gpg, "..")}:${process.env.PATH}` } };
    try {
      const refused = await terrasmith(["release", "--key", "releases@example.com"], options);
      expect(refused.stderr).toContain('gpg could not sign with the key "releases@example.com"');
      expect(existsSync(join(cwd, "release"))).toBe(false);

      const generate = [
        "--batch",
        "--passphrase",
        "",
        "--quick-generate-key",
        "releases@example.com",
        "rsa2048",
      ];
      await succeed(gpg, generate, options);
      await terrasmith(["release", "--key", "releases@example.com"], options);
      const sums = `release/${prefix}_SHA256SUMS`;
      await succeed(gpg, ["--verify", `${sums}.sig`, sums], options);
      expect(readFileSync(join(cwd, `${sums}.sig`), "latin1")).not.toContain("BEGIN PGP");

      const covered = readdirSync(join(cwd, "release")).filter((name) => /\.(zip|json)$/.test(name));
      const lines = covered.map((name) => `${sha256(readFileSync(join(cwd, "release", name)))}  ${name}\n`);
      expect(covered).toHaveLength(5);
      expect(readFileSync(join(cwd, sums), "utf8")).toBe(lines.join(""));
    } finally {
      await succeed("gpgconf", ["--kill", "gpg-agent"], options);
    }
  });
});

describeSlowWith(["terraform"], "release --standalone", (cli) => {
  // A Node from a package manager is often a stub beside a shared library, and cannot be embedded in.
  it.skipIf(process.config.variables.node_shared)("runs with no node on PATH", async () => {
    const cwd = await folderWith(greeter({ "main.tf": greeterConfig() }));
    expect(await terrasmith(["release", "--standalone"], { cwd })).toMatchObject({ code: 0 });
    expect(readdirSync(join(cwd, "release")).filter((name) => name.endsWith(".zip"))).toEqual([
      `${prefix}_${hostTarget}.zip`,
    ]);
    const env = { ...(await serveMirror(cwd)), PATH: cwd };
    await succeed(cli, ["init"], { cwd, env });
    expect(await succeed(cli, ["plan", "-no-color"], { cwd, env })).toContain('text = "HELLO"');
  });

  it.skipIf(process.config.variables.node_shared)(
    "gets Node from a mirror, and finds assets and addons beside itself",
    async () => {
      const cwd = await folderWith(
        greeter({
          "main.tf": greeterConfig(),
          "package.json": '{ "version": "1.2.3", "terrasmith": { "assets": ["src/word.txt"] } }',
          "src/word.txt": "beside",
          "src/word.ts": `import { readFile } from "node:fs/promises";
          import { getRounds } from "bcrypt";
          const text = await readFile(new URL("word.txt", import.meta.url));
          export const word = () => text + " " + getRounds("$2b$07$abcdefghijklmnopqrstuu");`,
        }),
      );
      symlinkSync(join(ownPackage.root, "node_modules/bcrypt"), join(cwd, "node_modules/bcrypt"));
      const { env } = await serveNodeBuilds({ [hostTarget]: readFileSync(process.execPath) });
      const released = await terrasmith(["release", "--standalone", "--platform", hostTarget], { cwd, env });
      expect(released).toMatchObject({ code: 0, stderr: "" });
      const options = { cwd, env: { ...(await serveMirror(cwd)), PATH: cwd } };
      await succeed(cli, ["init"], options);
      expect(await succeed(cli, ["plan", "-no-color"], options)).toContain('text = "BESIDE 7"');

      const installed = join(cwd, ".terraform/providers/localhost/terrasmith/greeter/1.2.3", hostTarget);
      expect(readdirSync(join(installed, "files/node_modules/bcrypt/prebuilds"))).not.toContain("win32-x64");
    },
  );

  it.each([
    ["absent", "there is no such file"],
    ["package.json", "it is not a program for Linux, macOS or Windows"],
    ["/bin/sh", "it is not Node"],
  ])("refuses --node %s", async (path, cause) => {
    const { stderr } = await terrasmith(["release", "--node", path], { cwd: await folderWith(greeter()) });
    expect(stderr).toContain(`Cannot make an executable from ${path}: ${cause}`);
  });
});
