// What belongs to the organization and to no cluster: its account, labels, OIDC configurations and DNS domains.
import { createHash } from "node:crypto";
import { at, recordAt, stringAt } from "../../simulator/json.js";
import { itemsOf, refuseTwin } from "./collections.js";
import { orNotFound, refuseUnless } from "./errors.js";
import { type Json, newId, type Service } from "./model.js";
import { page, type Routes } from "./router.js";

const accounts = "/api/accounts_mgmt/v1";

const account = {
  kind: "Account",
  id: "simulated-account",
  username: "operator",
  first_name: "Simulated",
  last_name: "Operator",
  email: "operator@example.com",
  organization: {
    kind: "Organization",
    id: "simulated-organization",
    external_id: "1000001",
    name: "Example",
  },
};

const itemOf = (service: Service, name: string, id: string): Json =>
  orNotFound(itemsOf(service, name).get(id), `'${id}' in ${name}`);

/** `accept` refuses a new object or completes it. `usedAt` is where a cluster names one. */
function ownedRoutes(
  name: string,
  kind: string,
  accept: (request: Json, service: Service) => Json,
  usedAt: string[],
): Routes {
  return {
    [`GET /${name}`]: (request) => page(request, kind, itemsOf(request.service, name).values()),
    [`GET /${name}/*`]: ({ service }, id) => itemOf(service, name, id),
    [`POST /${name}`]: ({ service, body }) => {
      const item = accept(recordAt(body) ?? {}, service);
      itemsOf(service, name).set(String(item.id), item);
      return item;
    },
    [`DELETE /${name}/*`]: ({ service }, id) => {
      itemOf(service, name, id);
      const isUsed = [...service.clusters.values()].some(({ body }) => at(body, ...usedAt) === id);
      refuseUnless(!isUsed, `'${id}' is in use by a cluster`);
      itemsOf(service, name).delete(id);
    },
  };
}

function newOidcConfig(request: Json, service: Service): Json {
  const id = newId();
  const own = [request.issuer_url, request.secret_arn, request.installer_role_arn];
  refuseUnless(
    own.every((part) => !part === (request.managed === true)),
    "An issuer, secret and role are for unmanaged configurations",
  );
  refuseTwin(request, [...itemsOf(service, "oidc_configs").values()], "issuer_url");
  const creation_timestamp = new Date().toISOString();
  return {
    issuer_url: `${service.oidcUrl}/${id}`,
    ...request,
    id,
    installer_role_arn: undefined,
    reusable: true,
    creation_timestamp,
  };
}

const newDnsDomain = (request: Json): Json => ({
  cluster_arch: "classic",
  ...request,
  id: `${newId().slice(0, 4)}.openshiftapps.example.com`,
  user_defined: true,
  reserved_at_timestamp: new Date().toISOString(),
});

function saveLabel(service: Service, label: unknown): Json {
  const [key, value] = [stringAt(label, "key"), stringAt(label, "value")];
  refuseUnless(key && value, "Attributes 'key' and 'value' are mandatory");
  itemsOf(service, "labels").set(key, { kind: "Label", key, value });
  return itemOf(service, "labels", key);
}

export const organizationRoutes: Routes = {
  ...ownedRoutes("oidc_configs", "OidcConfig", newOidcConfig, ["aws", "sts", "oidc_config", "id"]),
  ...ownedRoutes("dns_domains", "DNSDomain", newDnsDomain, ["dns", "base_domain"]),
  "POST /aws_inquiries/oidc_thumbprint": ({ service, body }) => {
    const { id } = itemOf(service, "oidc_configs", stringAt(body, "oidc_config_id") ?? "");
    return { oidc_config_id: id, thumbprint: createHash("sha1").update(String(id)).digest("hex") };
  },

  [`GET ${accounts}/current_account`]: () => account,
  [`GET ${accounts}/organizations/*/labels`]: (request) =>
    page(request, "Label", itemsOf(request.service, "labels").values()),
  [`POST ${accounts}/organizations/*/labels`]: ({ service, body }) => {
    refuseTwin(recordAt(body) ?? {}, [...itemsOf(service, "labels").values()], "key");
    return saveLabel(service, body);
  },
  [`PATCH ${accounts}/organizations/*/labels/*`]: ({ service, body }, _organization, key) =>
    saveLabel(service, { ...itemOf(service, "labels", key), ...recordAt(body) }),
  [`DELETE ${accounts}/organizations/*/labels/*`]: ({ service }, _organization, key) => {
    itemOf(service, "labels", key);
    itemsOf(service, "labels").delete(key);
  },
};
