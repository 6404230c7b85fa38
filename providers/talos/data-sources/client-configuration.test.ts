import { assertNoSecrets, harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../index.js";
import { failure } from "../test/fixtures/lab.js";
import { recorded, sha256 } from "../test/fixtures/recorded.js";
import { clientConfigurationSource } from "./client-configuration.js";

const { client_configuration } = recorded;
const read = (config) => harness(plugin).read(clientConfigurationSource, { client_configuration, ...config });

it.each(recorded.talosconfigs)("has the origin's bytes for $given", async ({ given, sha256: digest }) => {
  const { id, talos_config } = await read(given);
  expect([id, sha256(talos_config)]).toEqual([given.cluster_name, digest]);
});

it("refuses a key that is plain PEM, without quoting it", async () => {
  const client_key = atob(client_configuration.client_key);
  const error = await failure(
    read({ cluster_name: "lab", client_configuration: { ...client_configuration, client_key } }),
  );
  expect(error).toMatch(/client_key.*base64encode/s);
  assertNoSecrets([client_key], { error });
});
