import { t } from "terrasmith";
import { listCloudProviders } from "../../shared/ocm/api/catalog.js";
import { order, search, searchResult } from "../../shared/ocm/common/search.js";
import { ocm } from "../provider.js";

const cloudProvider = t.object({
  id: t.string().computed().describe("Identifier, for a cluster's `cloud_provider`."),
  name: t.string().computed().describe("Short name, such as `aws`."),
  display_name: t.string().computed().describe("Name for people, such as `AWS`."),
});

export const cloudProviders = ocm.dataSource("cloud_providers", {
  description: "The clouds that OCM can install into.",
  schema: {
    search,
    order,
    items: t.list(cloudProvider).computed().describe("The clouds that match."),
    item: cloudProvider.computed().nullable().describe("The cloud, if exactly one matches."),
  },
  read: async (context) => searchResult(await listCloudProviders(context, context.config)),
});
