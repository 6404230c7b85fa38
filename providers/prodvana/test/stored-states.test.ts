import { readFileSync } from "node:fs";
import { testStoredStates } from "../../../test/support/stored-states.js";
import { entry, role, service } from "./fixtures/service.js";

const folder = new URL("fixtures/states/", import.meta.url);

/** Gives the simulator what it held after the origin had applied origin-delivery.tf. */
function restoreDelivery(sim): void {
  const held = JSON.parse(readFileSync(new URL("delivery.service.json", folder), "utf8"));
  for (const [name, runtime] of held.runtimes) sim.runtimes.set(name, runtime);
  for (const [name, registry] of held.registries) sim.registries.stored.set(name, registry);
  for (const [path, object] of held.cluster) sim.cluster.objects.set(path, object);
  for (const [name, { channels, ...application }] of held.applications) {
    sim.applications.stored.set(name, { ...application, channels: new Map(channels) });
  }
}

testStoredStates({
  folder,
  providers: { prodvana: entry, "prodvana/prodvana": entry },
  async start({ name, recording }) {
    const sim = await service();
    if (!recording && name.endsWith("-delivery")) restoreDelivery(sim);
    else if (!recording) {
      sim.addEcs("ecs", { assumeRoleArn: role });
      sim.addK8s("k8s", { team: "platform", env: "staging" });
    }
    return { ...sim, placeholders: sim.kube };
  },
});
