// What the default ingresses of both kinds of cluster share.
import { isDeepStrictEqual } from "node:util";
import { t } from "terrasmith";
import { getCluster } from "../../shared/ocm/api/clusters.js";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { type Ingress, ingresses } from "../api/ingresses.js";
import { leaveWithCluster } from "./children.js";

interface Route {
  hostname?: string | undefined;
  tls_secret_ref?: string | undefined;
}
type Routes = Readonly<Record<string, Route | undefined>>;

export const componentRoute = t
  .object({
    hostname: t.string().optional().describe("The component's host name."),
    tls_secret_ref: t.string().optional().describe("The secret in `openshift-config` with its certificate."),
  })
  .check(({ hostname, tls_secret_ref }) =>
    !hostname === !tls_secret_ref ? undefined : "must have both hostname and tls_secret_ref",
  );

/** The ingress is the cluster's own, so the resource takes it over and never deletes it. */
export const ingressBasics = {
  subcategory: "Networking",
  identity: ["cluster"] as const,
  claim: ({ cluster }: { cluster: string }) => `ingress ${cluster}`,
  delete: leaveWithCluster("The default ingress"),
};

export async function defaultIngressOf(context: RequestContext, cluster: string): Promise<Ingress> {
  const found = (await ingresses.list(context, cluster)).find((ingress) => ingress.default);
  if (!found) throw new Error(`Cluster ${cluster} has no default ingress.`);
  return found;
}

/** Gives nothing once the cluster is gone. */
export async function readIngress(
  context: RequestContext,
  { cluster, id }: { cluster: string; id?: string | undefined },
): Promise<Ingress | undefined> {
  const found = id ? await ingresses.find(context, { cluster, id }) : undefined;
  if (found || !(await getCluster(context, cluster))) return found;
  return defaultIngressOf(context, cluster);
}

const isCustom = ([, route]: [string, Route | undefined]): boolean => Boolean(route?.hostname);

/** The custom routes, and those that `written` spells out as blank. OCM may give a blank for any that is not set. */
export function reportedRoutes(ingress: Ingress, written: Routes = {}): Record<string, Route> {
  const blanks = Object.entries(written).flatMap(([name, route]) => (route?.hostname ? [] : [[name, route]]));
  return Object.fromEntries([...blanks, ...Object.entries(ingress.component_routes).filter(isCustom)]);
}

/** What a PATCH needs to get from one set of routes to another. OCM keeps a route unless it is sent blank. */
export function routesPatch(
  components: readonly string[],
  from: Routes = {},
  to: Routes = {},
): object | undefined {
  const [before, after] = [from, to].map((routes) =>
    Object.fromEntries(
      [...components, ...Object.keys(to)].map((name) => {
        const { hostname = "", tls_secret_ref = "" } = routes[name] ?? {};
        return [name, { kind: "ComponentRoute", hostname, tls_secret_ref }];
      }),
    ),
  );
  return isDeepStrictEqual(before, after) ? undefined : after;
}
