// The keys in these states were made for them, and no node has ever trusted one.
import { readFileSync } from "node:fs";
import { vi } from "vitest";
import { testStoredStates } from "../../../test/support/stored-states.js";
import { parseKubeconfig } from "../api/kubeconfig.js";
import { kubeconfigAttributes } from "../common/kubeconfig-schema.js";
import { issueAdmin } from "../common/secrets/pki.js";
import { serveFactory } from "../simulator/factory/index.js";
import { issueKubeconfig } from "../simulator/kubeconfig.js";
import { readNodeConfig } from "../simulator/node-config.js";
import { Site } from "../simulator/site.js";
import { entry, openLab } from "./fixtures/lab.js";

const folder = new URL("fixtures/states/", import.meta.url);

async function standInFactory() {
  const factory = await serveFactory();
  return {
    variables: { factory: factory.url },
    placeholders: { factory: factory.url, factory_host: new URL(factory.url).host },
    close: () => factory.close(),
  };
}

/** Looks up the attributes of a type's resource in a state. */
function storedIn(name: string) {
  const { resources } = JSON.parse(readFileSync(new URL(`${name}.state.json`, folder), "utf8"));
  return (wanted: string) =>
    resources.find(({ type, name }) => type === wanted && name !== "write_only")?.instances[0].attributes;
}

/** The cluster that a state describes, for its data sources to ask. */
async function recordedCluster(name: string, site = new Site(), version?: string) {
  const stored = storedIn(name);
  const node = await site.addNode({
    version,
    config: (stored("talos_machine_configuration_apply") ?? stored("talos_machine")).machine_configuration,
  });
  node.etcdDelay = 0;
  node.bootstrap();
  await vi.waitUntil(() => node.hasEtcd(), { timeout: 30_000, interval: 5 });
  // The recorded certificate would fall due for renewal within a year.
  const { client_certificate, client_key } = await issueAdmin(
    stored("talos_machine_secrets").machine_secrets,
  );
  const variables = { endpoint: node.endpoint };
  return {
    variables,
    placeholders: { ...variables, client_certificate, client_key },
    close: () => site.close(),
  };
}

/** A control plane node, a worker and a factory. The nodes are blank while the state is recorded. */
async function wholeCluster(name: string, recording: boolean) {
  const [site, factory, version] = [new Site(), await standInFactory(), "v1.12.6"];
  const first = recording ? undefined : await recordedCluster(name, site, version);
  const endpoint = first?.variables.endpoint ?? (await site.addNode({ version })).endpoint;
  const config = recording ? undefined : storedIn(name)("talos_machine").machine_configuration;
  const variables = { endpoint, worker_endpoint: (await site.addNode({ version, config })).endpoint };
  return {
    variables: { ...factory.variables, ...variables },
    placeholders: { ...factory.placeholders, ...first?.placeholders, ...variables },
    close: () => Promise.all([site.close(), factory.close()]),
  };
}

testStoredStates({
  folder,
  providers: { talos: entry, "tensor5/talos": entry, "siderolabs/talos": entry },
  async start({ name, recording }) {
    if (name === "siderolabs-factory") return standInFactory();
    if (name === "0.2.0") return wholeCluster(name, recording);
    if (name.startsWith("siderolabs-")) return recordedCluster(name);
    const { site, admin, config } = await openLab();
    const node = await site.addNode();
    // A plan needs no node that answers.
    if (!recording) node.powerOff();
    const kubeconfig = parseKubeconfig(
      await issueKubeconfig(readNodeConfig(config("controlplane")), Date.now()),
    );
    const variables = { ...admin, endpoint: node.endpoint };
    return {
      variables,
      placeholders: { ...variables, ...kubeconfigAttributes(kubeconfig) },
      close: () => site.close(),
    };
  },
});
