import { harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../index.js";
import {
  boundaryInstallation,
  describeOnHost,
  expectSoundUnit,
  hasUnitJudge,
  hostForTest,
} from "../test/fixtures/hosts.js";
import { boundaryStart } from "./boundary-start.js";

describeOnHost("enos_boundary_start", () => {
  it("starts the unit that it names, once it has a configuration that it stays up with", async () => {
    const { host, h } = await hostForTest();
    const start = h.resource(boundaryStart);
    const more = { config_name: "worker.hcl", unit_name: "worker", debug: true, license: "text" };
    const config = { ...boundaryInstallation, ...more, recording_storage_path: "/recordings" };
    await expect(start.apply(config)).rejects.toThrow("/etc/boundary/worker.hcl is missing or empty");
    host.write("/etc/boundary/worker.hcl", "broken");
    await expect(start.apply(config)).rejects.toThrow(/started, and then stopped.*Error parsing config/s);

    host.write("/etc/boundary/worker.hcl", "worker {}");
    host.write("/recordings/old", "");
    expect((await start.apply(config)).state.status).toBe(0);
    expect(host.read("/run/units/worker.log")).toContain(
      "server -config /etc/boundary/worker.hcl -debug and file:///etc/boundary/boundary.lic",
    );
    expect(host.run("stat -c %U /recordings/old")).toBe("boundary");
    if (hasUnitJudge) expectSoundUnit(host, "worker");
  });
});

it.each(["/", "/etc/", "/usr/local", "/var/lib", "/opt/app/../.."])(
  "enos_boundary_start gives %s to no one",
  async (path) => {
    const config = { ...boundaryInstallation, recording_storage_path: path };
    await expect(harness(plugin).resource(boundaryStart).plan(config)).rejects.toThrow("a folder of its own");
  },
);
