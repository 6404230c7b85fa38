import { t } from "terrasmith";
import { installable, listVersions } from "../../shared/ocm/api/catalog.js";
import { order, search, searchResult } from "../../shared/ocm/common/search.js";
import { ocm } from "../provider.js";

const version = t.object({
  id: t.string().computed().describe("Identifier, for a cluster's `version`, such as `openshift-v4.15.9`."),
  name: t.string().computed().describe("The release, such as `4.15.9`."),
});

export const versions = ocm.dataSource("versions", {
  description: "Versions of OpenShift. Without `search`, those that can be installed.",
  schema: {
    search,
    order,
    items: t.list(version).computed().describe("The versions that match."),
    item: version.computed().nullable().describe("The version, if exactly one matches."),
  },
  async read(context) {
    const { search = installable, order } = context.config;
    return searchResult(await listVersions(context, { search, order }));
  },
});
