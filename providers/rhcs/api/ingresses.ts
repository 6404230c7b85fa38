import { type Infer, shape } from "terrasmith/http";
import { someText, text } from "../../shared/ocm/api/shapes.js";
import { Collection } from "./collection.js";

const ingress = shape.object({
  id: text,
  default: shape.boolean().default(false),
  listening: someText,
  route_selectors: shape.map(shape.string()).optional(),
  excluded_namespaces: shape.list(shape.string()).optional(),
  route_wildcard_policy: someText,
  route_namespace_ownership_policy: someText,
  cluster_routes_hostname: someText,
  cluster_routes_tls_secret_ref: someText,
  load_balancer_type: someText,
  component_routes: shape.map(shape.object({ hostname: text, tls_secret_ref: text })).default({}),
});

export type Ingress = Infer<typeof ingress>;

export const ingresses = new Collection("Ingress", "ingresses", ingress);
