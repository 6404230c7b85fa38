import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { scratchFolder } from "../test/fixtures/harness.js";
import {
  describeOnHost,
  expectSoundUnit,
  hasUnitJudge,
  hostForTest,
  starts,
} from "../test/fixtures/hosts.js";
import { consulStart } from "./consul-start.js";

const config = {
  bin_path: "/opt/bin/consul",
  config_dir: "/etc/consul %d",
  license: "paid-for",
  unit_name: "agent",
};

describeOnHost("enos_consul_start", () => {
  it("has Consul check the new files before they replace those that work", async () => {
    const { host, h } = await hostForTest();
    const start = h.resource(consulStart);
    const good = { ...config, config: { server: true, bootstrap_expect: 1, retry_join: ["127.0.0.1"] } };
    await start.apply(good);
    if (hasUnitJudge) expectSoundUnit(host, "agent");
    await expect(start.apply({ ...config, config: { log_level: "broken" } })).rejects.toThrow(
      "validation failed",
    );
    await expect(start.apply({ ...good, license: "expired" })).rejects.toThrow("License is");
    expect(host.run("cd '/etc/consul %d'; ls -A; cat *").split("\n")).toEqual([
      "consul.hcl",
      "consul.lic",
      'retry_join = ["127.0.0.1"]',
      "server = true",
      "bootstrap_expect = 1",
      'data_dir = "/opt/consul/data"',
      "paid-for",
    ]);
    expect([(await start.plan(good)).action, starts(host, "agent")]).toEqual(["none", 1]);
  });

  it("says what it was waiting for, and mends an update that never finished", {
    tags: ["slow"],
  }, async () => {
    const folder = scratchFolder();
    const { host, h } = await hostForTest({ debug_data_root_dir: folder });
    const start = h.resource(consulStart);
    await start.apply(config);
    host.run("echo waiting >>/run/units/agent.log");
    const three = { ...config, config: { bootstrap_expect: 3 }, timeouts: { update: "8s" } };
    await expect(start.apply(three)).rejects.toThrow("1 of 3 servers can vote");
    expect(readdirSync(folder)).toEqual(["agent_127.0.0.1.log"]);
    expect((await start.apply(config)).action).toBe("update");
    expect(host.read("/etc/consul %d/consul.hcl")).not.toContain("bootstrap_expect");
  });
});
