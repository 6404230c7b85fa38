import type { RequestContext } from "../../api/connection.js";

/** After a lost reply the name is all that a user has, so it serves as well as the id. */
export const importByIdOrName = {
  form: "cluster id or name",
  async parse(context: RequestContext & { readonly id: string }): Promise<{ id: string }> {
    const { resolveCluster } = await import("../../api/clusters.js");
    return { id: await resolveCluster(context, context.id.trim()) };
  },
};
