import { t } from "terrasmith";
import { listMachineTypes } from "../../shared/ocm/api/catalog.js";
import { ocm } from "../provider.js";

const machineType = t.object({
  id: t.string().computed().describe("Identifier, for a cluster or a machine pool, such as `r5.xlarge`."),
  name: t.string().computed().describe("Name for people."),
  cloud_provider: t.string().computed().describe("The cloud that offers it."),
  cpu: t.integer().computed().describe("Number of virtual CPUs."),
  ram: t.integer().computed().describe("Memory, in bytes."),
});

export const machineTypes = ocm.dataSource("machine_types", {
  description: "The machine types that compute nodes can have.",
  schema: { items: t.list(machineType).computed().describe("The machine types of every cloud.") },
  read: async (context) => ({ items: await listMachineTypes(context) }),
});
