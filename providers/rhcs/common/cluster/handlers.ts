import { conflictsWith } from "terrasmith";
import { clusterClaim } from "../../../shared/ocm/common/cluster/attributes.js";
import type * as Operations from "./operations.js";
import { checkRegion } from "./rules.js";
import type { DraftValues } from "./values.js";

export const rosaChecks = [
  conflictsWith("channel", "channel_group"),
  conflictsWith("admin_credentials", "admin_credentials_wo"),
];

const load = (): Promise<typeof Operations> => import("./operations.js");

type ContextOf<Name extends keyof typeof Operations> = Parameters<(typeof Operations)[Name]>[0];

/** All that a classic and a hosted cluster's resources do. */
export function rosaHandlers(hosted: boolean) {
  return {
    import: {
      form: "cluster id, name or external id",
      parse: async (context: ContextOf<"clusterIdOf"> & { readonly id: string }) => ({
        id: await (await load()).clusterIdOf(context, context.id),
      }),
    },
    lock: ({ id }: { id?: string }) => id,
    claim: clusterClaim,
    validate: ({ config }: { config: DraftValues }) => checkRegion(config),
    plan: async (context: ContextOf<"planCluster">) => (await load()).planCluster(context, hosted),
    planDestroy: async (context: ContextOf<"refuseIfProtected">) => (await load()).refuseIfProtected(context),
    create: async (context: ContextOf<"createCluster">) => (await load()).createCluster(context, hosted),
    read: async (context: ContextOf<"readCluster">) => (await load()).readCluster(context, hosted),
    update: async (context: ContextOf<"updateCluster">) => (await load()).updateCluster(context, hosted),
    delete: async (context: ContextOf<"deleteCluster">) => (await load()).deleteCluster(context),
  };
}

/** The `list` of either list resource. */
export async function* listClusters(context: ContextOf<"listClusters">, hosted: boolean) {
  yield* (await load()).listClusters(context, hosted);
}
