import { createHash } from "node:crypto";
import { harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../index.js";
import released from "../test/fixtures/patched-by-0.1.0.json" with { type: "json" };
import { parsed } from "../test/fixtures/talosctl.js";
import { patchConfig } from "./patch-config.js";

const config = "version: v1alpha1\nmachine: {type: worker, token: abcdef.0123456789abcdef, certSANs: [a]}\n";
const call = (...args: string[]) => harness(plugin).call(patchConfig, ...args);

it("applies both kinds of patch in order", async () => {
  const result = await call(
    config,
    "machine: {certSANs: [b]}",
    '[{"op":"remove","path":"/machine/certSANs/0"}]',
  );
  expect(parsed(result)[0].machine).toEqual({
    type: "worker",
    token: "abcdef.0123456789abcdef",
    certSANs: ["b"],
  });
});

it("names the argument that is wrong, and reads no file", async () => {
  await expect(call("worker.yaml")).rejects.toThrow(
    "config is not a machine configuration: it is not a YAML mapping",
  );
  await expect(call(config, "{}", "machine: {typ: a}")).rejects.toThrow(
    /patches\[1\].*no setting machine\.typ/,
  );
  await expect(call(config, "@patch.yaml")).rejects.toThrow("Cannot apply patches[0]");
});

it.each(released.cases)("gives the bytes that release 0.1.0 gave: %#", async ({ patches, sha256 }) => {
  const result = await call(released.config, ...patches);
  expect(createHash("sha256").update(result).digest("hex")).toBe(sha256);
});
