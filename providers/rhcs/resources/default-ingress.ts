import { alsoRequires, minLength, oneOf, type Plan, ProviderError, t } from "terrasmith";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { type Ingress, ingresses } from "../api/ingresses.js";
import { awaitCluster, cluster } from "../common/children.js";
import {
  componentRoute,
  defaultIngressOf,
  ingressBasics,
  readIngress,
  reportedRoutes,
  routesPatch,
} from "../common/ingress.js";
import { rhcs } from "../provider.js";

const choice = (...values: string[]) => t.string().optional().computed().nullable().check(oneOf(values));
const text = t.string().optional().check(minLength(1));

const schema = {
  cluster,
  id: t.string().optional().computed().stable().describe("Identifier of the cluster's default ingress."),
  route_selectors: t
    .map(t.string())
    .optional()
    .check(minLength(1))
    .describe("Labels that a route must have to be served. Without any, all are."),
  excluded_namespaces: t
    .list(t.string())
    .optional()
    .check(minLength(1))
    .describe("Namespaces whose routes are not served."),
  route_wildcard_policy: choice("WildcardsDisallowed", "WildcardsAllowed").describe(
    "Whether a route may serve a whole subdomain.",
  ),
  route_namespace_ownership_policy: choice("Strict", "InterNamespaceAllowed").describe(
    "Whether routes in several namespaces may share a host name.",
  ),
  load_balancer_type: choice("classic", "nlb").describe("The kind of AWS load balancer."),
  cluster_routes_hostname: text.describe("The domain of the OAuth, console and downloads routes."),
  cluster_routes_tls_secret_ref: text.describe("The secret with that domain's certificate."),
  component_routes: t
    .map(
      componentRoute.check(({ hostname }) => (hostname ? undefined : "must have a hostname, or be left out")),
    )
    .optional()
    .check(minLength(1))
    .describe("Custom routes for `oauth`, `console` and `downloads`."),
};

type Settings = Plan<typeof schema>;

const reported = (ingress: Ingress) => ({ ...ingress, component_routes: reportedRoutes(ingress) });

/** Refuses an `id` that is another ingress's, since this resource would then overwrite that one. */
async function lookUp(context: RequestContext, plan: Settings): Promise<Ingress> {
  const ingress = await defaultIngressOf(context, plan.cluster);
  if (!plan.id || plan.id === ingress.id) return ingress;
  throw new ProviderError(`The cluster's default ingress is ${ingress.id}, not ${plan.id}.`, { path: "id" });
}

/** Sends what differs from `before`. OCM refuses some settings on older clusters even if they stay the same. */
async function send(
  context: RequestContext,
  plan: Settings,
  before: Omit<Settings, "cluster"> & { id: string },
  lists: { selectors: boolean; namespaces: boolean },
) {
  const ifNew = (name: keyof typeof before, unset?: string): unknown =>
    plan[name] === before[name] ? undefined : (plan[name] ?? unset);
  const ingress = await ingresses.patch(
    context,
    { cluster: plan.cluster, id: before.id },
    {
      route_selectors: lists.selectors ? (plan.route_selectors ?? {}) : undefined,
      excluded_namespaces: lists.namespaces ? (plan.excluded_namespaces ?? []) : undefined,
      route_wildcard_policy: ifNew("route_wildcard_policy"),
      route_namespace_ownership_policy: ifNew("route_namespace_ownership_policy"),
      load_balancer_type: ifNew("load_balancer_type"),
      cluster_routes_hostname: ifNew("cluster_routes_hostname", ""),
      cluster_routes_tls_secret_ref: ifNew("cluster_routes_tls_secret_ref", ""),
      component_routes: routesPatch(
        ["oauth", "console", "downloads"],
        before.component_routes,
        plan.component_routes,
      ),
    },
  );
  return { ...reported(ingress), id: before.id };
}

export const defaultIngress = rhcs.resource("default_ingress", {
  description: "The settings of a classic cluster's default ingress. A destroy leaves them as they are.",
  schema,
  checks: [
    alsoRequires("cluster_routes_hostname", "cluster_routes_tls_secret_ref"),
    alsoRequires("cluster_routes_tls_secret_ref", "cluster_routes_hostname"),
  ],
  ...ingressBasics,

  async create(context) {
    const { plan } = context;
    await awaitCluster(context, plan.cluster);
    return send(context, plan, await lookUp(context, plan), { selectors: true, namespaces: true });
  },
  async read(context) {
    const ingress = await readIngress(context, context.state);
    return ingress && reported(ingress);
  },
  async update(context) {
    const { plan, state, changed } = context;
    const { id } = changed("id") ? await lookUp(context, plan) : state;
    const lists = { selectors: changed("route_selectors"), namespaces: changed("excluded_namespaces") };
    return send(context, plan, { ...state, id }, lists);
  },
});
