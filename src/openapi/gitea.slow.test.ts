// A provider that is generated from real Gitea's own description, against that Gitea.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { harness, testFaults, testLife, workspace } from "terrasmith/testing";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { describeSlowWith } from "../../test/support/tools.js";
import { start, succeed } from "../cli/fixtures/run.js";
import { newProject } from "./fixtures/project.js";
import { startGitea } from "./fixtures/services.js";

const overlay = "src/openapi/fixtures/gitea.yaml";
const inOrg = { org: "home" };
const inRepo = { owner: "home", repo: "code" };
// It is not active, so nothing is ever sent to it.
const hook = { type: "gitea", config: { url: "https://example.invalid/hook", content_type: "json" } };
const text = { description: "Text" };

/** The type, what creates it, and a change that is then cleared. */
const withNoOverlay = [
  ["org", { username: "other", website: "https://example.invalid" }, text],
  ["org_label", { ...inOrg, name: "bug", color: "aabbcc" }, text],
  ["org_hook", { ...inOrg, ...hook }, { branch_filter: "main" }],
  ["user_hook", hook, { branch_filter: "main" }],
  ["team", { ...inOrg, name: "crew", units_map: { "repo.code": "read" } }, text],
  ["repo_hook", { ...inRepo, ...hook }, { branch_filter: "main" }],
  ["repo_milestone", { ...inRepo, title: "First" }, text],
  ["repo_branch_protection", { ...inRepo, rule_name: "release/*" }, { protected_file_patterns: "*.md" }],
];
const withOverlay = [
  ["repo", { owner: "home", name: "more", has_wiki: false }, text, ["owner", "name"]],
  ["repo_label", { ...inRepo, name: "bug", color: "#AABBCC" }, text],
  ["org_variable", { ...inOrg, variablename: "region", value: "east" }, text],
];

describeSlowWith(["gitea", "terraform"], "a provider generated from Gitea", (program, cli) => {
  const [plain, corrected] = [newProject("gitea"), newProject("gitea")];
  let gitea: Awaited<ReturnType<typeof startGitea>>;
  let config: object;
  let spec: string;
  beforeAll(async () => {
    gitea = await startGitea(program);
    config = { url: gitea.url, api_key: gitea.token };
    spec = `${gitea.url}/swagger.v1.json`;
    await gitea.api.post("/orgs", { username: "home" });
    await gitea.api.post("/orgs/home/repos", { name: "code", auto_init: true });
    await plain.generate(spec);
    await corrected.generate(spec, overlay);
  });
  afterAll(async () => {
    await gitea?.stop();
    for (const project of [plain, corrected]) project.remove();
  });

  const lives = (project) => async (type, create, changes, importId) => {
    const { plugin, resource } = await project.load();
    const life = {
      resource: resource(type),
      path: type,
      create,
      changes,
      clears: Object.keys(changes),
      importId,
    };
    expect(await testLife(plugin, life, { config })).toEqual({
      steps: ["create", "update", "drift", "clear", "import", "destroy"],
      untried: [],
    });
  };
  it.each(withNoOverlay)("takes %s through its life with no overlay", lives(plain));
  it.each(withOverlay)("takes %s through its life with the overlay", lives(corrected));

  it("renames a repository in place", async () => {
    const { plugin, resource } = await corrected.load();
    const repo = harness(plugin, { config }).resource(resource("repo"));
    const { id } = (await repo.apply({ owner: "home", name: "before" })).state;
    expect(await repo.apply({ owner: "home", name: "after" })).toMatchObject({
      action: "update",
      state: { id },
    });
    await repo.verifyDestroy();
  });

  it("passes the fault kit with a label, whose name Gitea lets repeat", { timeout: 600_000 }, async () => {
    const { plugin, resource } = await plain.load();
    const create = { ...inOrg, name: "faults", color: "aabbcc" };
    const { trials } = await testFaults(plugin, resource("org_label"), {
      url: gitea.url,
      config: (url) => ({ ...config, url }),
      create,
      update: { ...create, ...text },
      objects: () => gitea.api.get("/orgs/home/labels"),
    });
    expect(trials.length).toBeGreaterThan(100);
  });

  it("applies, imports and destroys under Terraform", async () => {
    const env = { GITEA_URL: gitea.url, GITEA_API_KEY: gitea.token };
    const tf = await workspace({ cli, providers: { gitea: corrected.entry }, env });
    onTestFinished(tf.close);
    await tf.apply(`
      resource "gitea_org" "a" { username = "applied" }
      resource "gitea_repo" "a" {
        owner = gitea_org.a.username
        name  = "code"
      }
      data "gitea_repos" "a" { owner = "home" }
      output "repos" { value = data.gitea_repos.a.items[*].name }`);
    expect(await tf.outputs()).toEqual({ repos: ["code"] });
    await tf.run(["state", "rm", "gitea_repo.a"]);
    await tf.import("gitea_repo.a", "applied,code");
    expect(await tf.plan()).toEqual({});
    await tf.destroy();
    expect(await gitea.api.find("/orgs/applied")).toBeUndefined();
  });

  it("has tests of its own, which print the lines that make them pass", async () => {
    const project = newProject("gitea");
    onTestFinished(project.remove);
    const path = join(project.dir, "overlay.yaml");
    const only = "  - { target: $, update: { x-terrasmith: { only: [org, org_label] } } }";
    writeFileSync(path, `overlay: 1.0.0\nactions:\n${only}\n`);
    await project.generate(spec, path);
    const options = { cwd: project.dir, env: { GITEA_TEST_URL: gitea.url, GITEA_API_KEY: gitea.token } };
    const { code, stdout } = await start("npm", ["test"], options).result;
    expect(code).toBe(1);
    expect(stdout).toContain('gitea_org_label: color was sent as "#AABBCC" and came back as "aabbcc".');

    const printed = [...stdout.matchAll(/^( *) {2}- target:.*\n(\1 {4}.*\S\n)+/gm)];
    const lines = printed.map(([action, margin]) => action.replace(new RegExp(`^${margin}`, "gm"), ""));
    writeFileSync(path, readFileSync(path, "utf8") + lines.join(""));
    await project.generate(spec, path);
    expect(await succeed("npm", ["test"], options)).toMatch(/pass 2\n/);
  });
});
