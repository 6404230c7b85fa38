// The worked examples and the page on testing are one project, whose own test script is run under Node's runner.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { serveHttp } from "../../providers/shared/simulator/http-server.js";
import { buildProvider } from "../../src/bundle/build-provider.js";
import { succeed } from "../../src/cli/fixtures/run.js";
import { withLauncher } from "../../src/distribute/launcher.js";
import { zip } from "../../src/distribute/zip.js";
import { describeWith } from "../support/tools.js";
import { projectOfPages } from "./project.js";

const token = "depot-token";

/** The pages' storage service, which gives each volume an ID and lets no name repeat. */
async function startDepot() {
  const volumes = new Map();
  const named = (wanted) => [...volumes.values()].find(({ name }) => name === wanted);
  const refusal = (status, message) => ({ status, json: { message } });
  const { url, close } = await serveHttp({
    handle({ method, path, json, headers }) {
      if (headers.authorization !== `Bearer ${token}`) return refusal(401, `Bad ${headers.authorization}`);
      const [, collection, id = crypto.randomUUID()] = path.split("/");
      if (method === "POST" && named(json.name)) return refusal(409, "The name is taken");
      const found = collection === "volumes" ? volumes.get(id) : named(id);
      if (method !== "POST" && !found) return refusal(404, "No such volume");
      if (json) volumes.set(id, { ...json, id, iops: json.size_gib * 3 });
      if (method === "DELETE") volumes.delete(id);
      return { json: volumes.get(id) ?? found };
    },
  });
  onTestFinished(close);
  return { url, volumes };
}

describeWith(["terraform"], "the worked examples", (cli) => {
  it("compile, and pass their own tests, with only what a new project has", async () => {
    const cwd = await projectOfPages("docs/worked-examples.md", "docs/testing.md");
    const { url, volumes } = await startDepot();
    const { files } = await buildProvider(join(cwd, "src/index.ts"));
    const release = join(cwd, "release.zip");
    writeFileSync(release, zip(withLauncher(files, "depot", "1.0.0")));

    const env = { TF: cli, DEPOT_URL: url, DEPOT_TOKEN: token, LAST_RELEASE_ZIP: release };
    const output = await succeed("npm", ["test"], {
      cwd,
      env: { ...env, npm_config_update_notifier: "false" },
    });
    expect(output).toMatch(/pass 7\n/);
    expect([...volumes.values()]).toEqual([]);
  });
});
