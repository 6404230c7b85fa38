// A provider that is generated from real Prefect's own description, with no overlay, against that Prefect.
import { harness, testFaults, workspace } from "terrasmith/testing";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { describeSlowWith } from "../../test/support/tools.js";
import { succeed } from "../cli/fixtures/run.js";
import { newProject } from "./fixtures/project.js";
import { startPrefect } from "./fixtures/services.js";

const types = ["artifact", "block_type", "flow", "variable", "work_pool", "work_pool_queue", "work_queue"];

describeSlowWith(["prefect", "terraform"], "a provider generated from Prefect", (program, cli) => {
  const project = newProject("prefect");
  let prefect: Awaited<ReturnType<typeof startPrefect>>;
  beforeAll(async () => {
    prefect = await startPrefect(program);
    await project.generate(`${prefect.url}/api/openapi.json`);
  });
  afterAll(async () => {
    await prefect?.stop();
    project.remove();
  });

  it("type-checks, and its own tests take seven resources through their lives", async () => {
    const options = { cwd: project.dir, env: { PREFECT_TEST_URL: prefect.url } };
    expect(await succeed("node_modules/.bin/tsc", [], options)).toBe("");
    const args = ["--test", `--test-name-pattern=^prefect_(${types.join("|")})$`, "src/lives.test.ts"];
    const printed = await succeed("node_modules/.bin/tsx", args, options);
    expect(printed.match(/passed: create, update, drift, clear, import, destroy/g)).toHaveLength(
      types.length,
    );
  });

  it("does not take over the flow that Prefect answers a taken name with", async () => {
    const { plugin, resource } = await project.load();
    const { id } = await prefect.api.post("/flows/", { name: "taken" });
    const flow = harness(plugin, { config: { url: prefect.url } }).resource(resource("flow"));
    await expect(flow.apply({ name: "taken" })).rejects.toThrow(`terraform import prefect_flow.<name> ${id}`);
  });

  it("passes the fault kit with a variable", { timeout: 600_000 }, async () => {
    const { plugin, resource } = await project.load();
    const { trials } = await testFaults(plugin, resource("variable"), {
      url: prefect.url,
      config: (url) => ({ url }),
      create: { name: "faults", value: 1 },
      update: { name: "faults", value: { a: [true] } },
      objects: () => prefect.api.post("/variables/filter", {}),
    });
    expect(trials.length).toBeGreaterThan(100);
  });

  it("applies and changes a free-form value under Terraform", async () => {
    const tf = await workspace({
      cli,
      providers: { prefect: project.entry },
      env: { PREFECT_URL: prefect.url },
    });
    onTestFinished(tf.close);
    for (const value of ['"text"', "{ sizes = [1, 2] }"])
      await tf.apply(`resource "prefect_variable" "a" {\n name = "applied"\n value = ${value}\n}`);
    expect((await prefect.api.get("/variables/name/applied")).value).toEqual({ sizes: [1, 2] });
    await tf.destroy();
  });
});
