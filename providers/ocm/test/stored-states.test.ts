import { readFile } from "node:fs/promises";
import { testStoredStates } from "../../../test/support/stored-states.js";
import { startOcm } from "../../shared/ocm/simulator/server.js";
import { existingCluster } from "../../shared/ocm/test/fixtures/service.js";
import { entry, sts } from "./fixtures/setup.js";

const folder = new URL("fixtures/states/", import.meta.url);

/** Gives the service what the configurations describe. Only the ids are taken from the state. */
async function seed(ocm, name) {
  const { resources } = JSON.parse(await readFile(new URL(`${name}.state.json`, folder), "utf8"));
  const idOf = (name) => resources.find((resource) => resource.name === name).instances[0].attributes.id;

  const prod = existingCluster(ocm, {
    nodes: { compute: 4 },
    ccs: { enabled: true },
    aws: { account_id: "123456789012", access_key_id: "a", secret_access_key: "b", subnet_ids: ["subnet-1"] },
    properties: { team: "billing", added: "elsewhere" },
    proxy: { http_proxy: "http://proxy:3128", https_proxy: "http://proxy:3128" },
  });
  const shop = existingCluster(ocm, {
    name: "shop",
    product: { id: "rosa" },
    nodes: { autoscale_compute: { min_replicas: 2, max_replicas: 4 } },
    aws: { account_id: "123456789012", sts },
  });
  ocm.clusters.clear();
  for (const cluster of [prod, shop]) {
    cluster.id = idOf(cluster.name);
    ocm.clusters.set(cluster.id, cluster);
  }

  // The origin has none of these three, so beside its state they were set elsewhere.
  prod.protected = true;
  const [labels, taints] = [{ tier: "web" }, [{ key: "tier", effect: "NoSchedule" }]];
  prod.pools.set("web", { id: "web", instance_type: "r5.xlarge", replicas: 2, labels, taints });
  prod.groups.get("dedicated-admins").add("ann");
  for (const body of [
    { name: "local", htpasswd: { username: "ann" } },
    {
      name: "directory",
      ldap: { url: "ldap://directory", bind_dn: "cn=reader", attributes: { id: ["dn"] } },
    },
    {
      name: "company",
      open_id: { issuer: "https://login", client_id: "openshift", claims: { email: ["email"] } },
    },
  ]) {
    prod.identityProviders.set(idOf(body.name), { body, users: new Map() });
  }
}

testStoredStates({
  folder,
  providers: { ocm: entry, "openshift-online/ocm": entry },
  async start({ name, recording }) {
    const ocm = await startOcm();
    if (!recording) await seed(ocm, name);
    return {
      env: { OCM_URL: ocm.url, OCM_TOKEN: ocm.sso.accessToken() },
      variables: { trusted_cas: ocm.ca },
      placeholders: { issuer: new URL(ocm.oidcUrl).host },
      close: ocm.close,
    };
  },
});
