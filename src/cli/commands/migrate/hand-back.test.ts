import { expect, it } from "vitest";
import { stateForOrigin } from "./hand-back.js";
import { configFile } from "./module.js";
import { readState } from "./state.js";

const ours = "localhost/terrasmith/ocm";

function zonesAfter(hcl: string, instance = {}) {
  const attributes = { availability_zones: ["a"], size: "LONG" };
  const cluster = { mode: "managed", type: "ocm_cluster", name: "it", provider: `provider["${ours}"]` };
  const text = JSON.stringify({
    serial: 3,
    resources: [{ ...cluster, instances: [{ attributes, ...instance }] }],
  }).replace('"LONG"', "9007199254740993");
  const next = stateForOrigin(readState("default", text), ours, { files: [configFile("main.tf", hcl)] });
  if (next) expect(next).toBe(text.replace('["a"]', "null").replace(":3,", ":4,"));
  return next ? "emptied" : "kept";
}

it("empties only what is certainly not configured, and changes no other byte", () => {
  const passedOn = 'resource "ocm_cluster" "it" { availability_zones = var.zones }';
  const noted = btoa(JSON.stringify({ unconfigured: btoa('["availability_zones"]') }));
  expect(zonesAfter('resource "ocm_cluster" "it" { name = "it" }')).toBe("emptied");
  expect(zonesAfter(passedOn, { private: noted })).toBe("emptied");
  expect(zonesAfter(passedOn)).toBe("kept");
  expect(zonesAfter('resource "ocm_cluster" "other" {}')).toBe("kept");
});

it("drops a sensitive mark that only our schema adds, and keeps one that the origin had too", () => {
  const talos = "localhost/terrasmith/talos";
  const marks = (...names: string[]) => names.map((value) => [{ type: "get_attr", value }]);
  const stateWith = (...names: string[]) => {
    const resource = {
      mode: "managed",
      type: "talos_bootstrap",
      name: "it",
      provider: `provider["${talos}"]`,
    };
    const instances = [{ sensitive_attributes: marks(...names) }];
    return readState("default", JSON.stringify({ resources: [{ ...resource, instances }] }));
  };
  const next = stateForOrigin(stateWith("machine_ca", "machine_key", "raw"), talos, {
    files: [],
    backup: stateWith("machine_key"),
  });
  expect(JSON.parse(next).resources[0].instances[0].sensitive_attributes).toEqual(
    marks("machine_ca", "machine_key"),
  );
});
