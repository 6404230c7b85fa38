import { minLength, oneOf, type Plan, t } from "terrasmith";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { type Ingress, ingresses } from "../api/ingresses.js";
import { awaitCluster, chosenId, cluster } from "../common/children.js";
import {
  componentRoute,
  defaultIngressOf,
  ingressBasics,
  readIngress,
  reportedRoutes,
  routesPatch,
} from "../common/ingress.js";
import { rhcs } from "../provider.js";

const components = ["console", "downloads"];

const schema = {
  cluster,
  id: chosenId,
  listening_method: t
    .string()
    .keepIfOmitted()
    .check(oneOf(["external", "internal"]))
    .describe("Whether applications can be reached from the internet."),
  component_routes: t
    .map(componentRoute.nullable())
    .optional()
    .check(minLength(1), (routes) =>
      Object.keys(routes).every((name) => components.includes(name))
        ? undefined
        : "may have only the keys console and downloads",
    )
    .describe("Custom routes for `console` and `downloads`."),
};

type Settings = Plan<typeof schema>;

const reported = (ingress: Ingress, written: Pick<Settings, "component_routes">) => ({
  id: ingress.id,
  listening_method: ingress.listening,
  component_routes: reportedRoutes(ingress, written.component_routes),
});

async function send(context: RequestContext, plan: Settings, before: Partial<Settings> & { id: string }) {
  const { cluster, listening_method } = plan;
  const listening = listening_method === before.listening_method ? undefined : listening_method;
  const component_routes = routesPatch(components, before.component_routes, plan.component_routes);
  if (!listening && !component_routes) return { id: before.id };
  return reported(
    await ingresses.patch(context, { cluster, id: before.id }, { listening, component_routes }),
    plan,
  );
}

export const hcpDefaultIngress = rhcs.resource("hcp_default_ingress", {
  description: "The settings of a hosted cluster's default ingress. A destroy leaves them as they are.",
  schema,
  ...ingressBasics,

  async create(context) {
    const { plan } = context;
    await awaitCluster(context, plan.cluster);
    return send(context, plan, reported(await defaultIngressOf(context, plan.cluster), {}));
  },
  async read(context) {
    const ingress = await readIngress(context, context.state);
    return ingress && reported(ingress, context.state);
  },
  update: (context) => send(context, context.plan, context.state),
});
