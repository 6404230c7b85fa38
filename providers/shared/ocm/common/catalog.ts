// The data sources that both providers have.
import { t } from "terrasmith";
import { installable, listCloudProviders, listMachineTypes, listVersions } from "../api/catalog.js";
import type { RequestContext } from "../api/connection.js";
import { listGroups } from "../api/groups.js";
import { clusterId } from "./child.js";
import { order, search, searchResult } from "./search.js";

type Searching = RequestContext & { readonly config: { search?: string; order?: string } };

const cloudProvider = t.object({
  id: t.string().computed().describe("Identifier, for a cluster's `cloud_provider`."),
  name: t.string().computed().describe("Short name, such as `aws`."),
  display_name: t.string().computed().describe("Name for people, such as `AWS`."),
});

export const cloudProviderList = {
  description: "The clouds that OCM can install into.",
  schema: {
    search,
    order,
    items: t.list(cloudProvider).computed().describe("The clouds that match."),
    item: cloudProvider.computed().nullable().describe("The cloud, if exactly one matches."),
  },
  read: async (context: Searching) => searchResult(await listCloudProviders(context, context.config)),
};

const group = t.object({
  id: t.string().computed().describe("Identifier, for the `group` of a membership."),
  name: t.string().computed().describe("Name, which is the same as the identifier."),
});

export const groupList = {
  description: "A cluster's groups of administrators.",
  schema: { cluster: clusterId, items: t.list(group).computed().describe("The groups.") },
  async read(context: RequestContext & { readonly config: { cluster: string } }) {
    const ids = await listGroups(context, context.config.cluster);
    return { items: ids.map((id) => ({ id, name: id })) };
  },
};

const machineType = t.object({
  id: t.string().computed().describe("Identifier, for a cluster or a machine pool, such as `r5.xlarge`."),
  name: t.string().computed().describe("Name for people."),
  cloud_provider: t.string().computed().describe("The cloud that offers it."),
  cpu: t.integer().computed().describe("Number of virtual CPUs."),
  ram: t.integer().computed().describe("Memory, in bytes."),
});

export const machineTypeList = {
  description: "The machine types that compute nodes can have.",
  schema: { items: t.list(machineType).computed().describe("The machine types of every cloud.") },
  read: async (context: RequestContext) => ({ items: await listMachineTypes(context) }),
};

const version = t.object({
  id: t.string().computed().describe("Identifier, such as `openshift-v4.15.9`."),
  name: t.string().computed().describe("The release, such as `4.15.9`."),
  available_channels: t
    .list(t.string())
    .computed()
    .describe("The update channels that have it, such as `stable-4.15`."),
});

export const versionList = {
  description: "Versions of OpenShift. Without `search`, those that can be installed.",
  schema: {
    search,
    order,
    items: t.list(version).computed().describe("The versions that match."),
    item: version.computed().nullable().describe("The version, if exactly one matches."),
  },
  async read(context: Searching) {
    const { search = installable, order } = context.config;
    return searchResult(await listVersions(context, { search, order }));
  },
};
