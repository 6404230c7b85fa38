import { readFile, writeFile } from "node:fs/promises";
import { testStoredStates } from "../../../test/support/stored-states.js";
import { itemsOf } from "../../shared/ocm/simulator/collections.js";
import { startOcm } from "../../shared/ocm/simulator/server.js";
import { classicCluster, hostedCluster } from "./fixtures/parts.js";
import { entry } from "./fixtures/setup.js";

const folder = new URL("fixtures/states/parts/", import.meta.url);

/** The service's tables, by name. They are recorded beside each state, and filled again before it is opened. */
function tablesOf(ocm) {
  const classic = classicCluster(ocm);
  const hosted = hostedCluster(ocm);
  ocm.clusters.clear();
  for (const cluster of [classic, hosted])
    ocm.clusters.set(cluster.name, Object.assign(cluster, { id: cluster.name }));
  const of = (label, owner, names) =>
    names.split(" ").map((name) => [`${label} ${name}`, itemsOf(owner, name)]);
  return Object.fromEntries([
    ["classic pools", classic.pools],
    ["classic identity providers", classic.identityProviders],
    ["classic groups", classic.groups],
    ...of("classic", classic, "autoscaler ingresses"),
    ...of("hosted", hosted, "autoscaler ingresses node_pools kubelet_configs tuning_configs image_mirrors"),
    ...of("hosted", hosted, "control_plane/log_forwarders break_glass_credentials"),
    ...of("organization", ocm, "dns_domains oidc_configs labels"),
  ]);
}

const flatten = (_key, value) =>
  value instanceof Map
    ? { map: Object.fromEntries(value) }
    : value instanceof Set
      ? { set: [...value] }
      : value;
const revive = (_key, value) =>
  value?.map instanceof Object && !Array.isArray(value)
    ? new Map(Object.entries(value.map))
    : value?.set
      ? new Set(value.set)
      : value;

/** Those of the service that a state has just been recorded against. */
let fresh: object | undefined;

testStoredStates({
  folder,
  providers: { rhcs: entry, "terraform-redhat/rhcs": entry },
  async start({ name, recording }) {
    const ocm = await startOcm();
    const tables = tablesOf(ocm);
    // The origin's state is of the same objects as that of 0.2.0.
    const file = new URL(`${name === "origin" ? "0.2.0" : name}.service.json`, folder);
    if (fresh) await writeFile(file, `${JSON.stringify(fresh, flatten, 2)}\n`);
    fresh = recording ? tables : undefined;
    const recorded = recording ? {} : JSON.parse(await readFile(file, "utf8"), revive);
    for (const [table, rows] of Object.entries(recorded)) {
      tables[table].clear();
      for (const [key, row] of rows) tables[table].set(key, row);
    }
    return {
      env: { RHCS_URL: ocm.url, RHCS_TOKEN_URL: ocm.tokenUrl, RHCS_TOKEN: ocm.sso.accessToken() },
      close: ocm.close,
    };
  },
});
