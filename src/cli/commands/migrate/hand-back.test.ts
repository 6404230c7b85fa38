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
  const next = stateForOrigin(readState("default", text), ours, [configFile("main.tf", hcl)]);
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
