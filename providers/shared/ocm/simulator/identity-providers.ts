import { at, listAt, recordAt, stringAt } from "../../simulator/json.js";
import { orNotFound, refuseUnless } from "./errors.js";
import { clusterOf, type IdentityProviderRecord, newId, readyClusterOf, type Service } from "./model.js";
import { page, type Routes } from "./router.js";

const kinds: Record<string, { field: string; required: string[]; hidden: string[] }> = {
  HTPasswdIdentityProvider: { field: "htpasswd", required: [], hidden: ["password", "users"] },
  GithubIdentityProvider: {
    field: "github",
    required: ["client_id", "client_secret"],
    hidden: ["client_secret"],
  },
  GitlabIdentityProvider: {
    field: "gitlab",
    required: ["client_id", "client_secret", "url"],
    hidden: ["client_secret"],
  },
  GoogleIdentityProvider: {
    field: "google",
    required: ["client_id", "client_secret"],
    hidden: ["client_secret"],
  },
  LDAPIdentityProvider: { field: "ldap", required: ["url", "attributes"], hidden: ["bind_password"] },
  OpenIDIdentityProvider: {
    field: "open_id",
    required: ["client_id", "client_secret", "issuer", "claims"],
    hidden: ["client_secret", "ca"],
  },
};

function show({ body }: IdentityProviderRecord): unknown {
  const { field = "", hidden = [] } = kinds[String(body.type)] ?? {};
  const visible = Object.entries(recordAt(body, field) ?? {}).filter(([key]) => !hidden.includes(key));
  return { ...body, ...(field && { [field]: Object.fromEntries(visible) }) };
}

/** The password, or its hash if that is what was sent. */
function passwordIn(user: unknown): string {
  const hash = stringAt(user, "hashed_password");
  if (hash !== undefined) {
    refuseUnless(/^\$2[aby]\$\d\d\$.{53}$/.test(hash), "A password must be hashed with bcrypt");
    return hash;
  }
  const password = stringAt(user, "password") ?? "";
  refuseUnless(
    [/^[!-~]{14,}$/, /[A-Z]/, /[a-z]/, /[^A-Za-z]/].every((rule) => rule.test(password)),
    "The password needs 14 ASCII characters, with upper case, lower case and a digit or symbol",
  );
  return password;
}

function addUser({ users }: IdentityProviderRecord, request: unknown): unknown {
  const user = { id: newId(), username: stringAt(request, "username") ?? "", password: passwordIn(request) };
  refuseUnless(user.username, "Attribute 'username' is mandatory");
  refuseUnless(
    [...users.values()].every(({ username }) => username !== user.username),
    `User '${user.username}' already exists`,
  );
  users.set(user.id, user);
  return { id: user.id, username: user.username };
}

function providerOf(service: Service, cluster: string, id: string): IdentityProviderRecord {
  return orNotFound(clusterOf(service, cluster).identityProviders.get(id), `Identity provider '${id}'`);
}

export const identityProviderRoutes: Routes = {
  "GET /clusters/*/identity_providers": (request, id) =>
    page(
      request,
      "IdentityProvider",
      [...clusterOf(request.service, id).identityProviders.values()].map(show),
    ),
  "POST /clusters/*/identity_providers": ({ service, body }, cluster) => {
    const { identityProviders } = readyClusterOf(service, cluster);
    const name = stringAt(body, "name") ?? "";
    const kind = kinds[stringAt(body, "type") ?? ""];
    refuseUnless(/^[0-9a-z]+([-_][0-9a-z]+)*$/i.test(name), `Identity provider name '${name}' is not valid`);
    refuseUnless(
      [...identityProviders.values()].every((other) => other.body.name !== name),
      `Identity provider '${name}' already exists`,
    );
    refuseUnless(kind, "The identity provider's type is not supported");
    for (const key of kind.required)
      refuseUnless(at(body, kind.field, key), `Attribute '${key}' is mandatory`);
    refuseUnless(
      !Array.isArray(at(body, "open_id", "extra_authorize_parameters")),
      "Attribute 'extra_authorize_parameters' must be an object",
    );

    const id = newId();
    const provider = { body: { mapping_method: "claim", ...recordAt(body), id }, users: new Map() };
    const users = listAt(body, "htpasswd", "users", "items");
    if (kind.field === "htpasswd")
      for (const user of users.length > 0 ? users : [at(body, "htpasswd")]) addUser(provider, user);
    identityProviders.set(id, provider);
    return show(provider);
  },
  "GET /clusters/*/identity_providers/*": ({ service }, cluster, id) =>
    show(providerOf(service, cluster, id)),
  "DELETE /clusters/*/identity_providers/*": ({ service }, cluster, id) => {
    providerOf(service, cluster, id);
    readyClusterOf(service, cluster).identityProviders.delete(id);
  },
  "GET /clusters/*/identity_providers/*/htpasswd_users": (request, cluster, id) =>
    page(
      request,
      "HTPasswdUser",
      [...providerOf(request.service, cluster, id).users.values()].map(({ id, username }) => ({
        id,
        username,
      })),
    ),
  "POST /clusters/*/identity_providers/*/htpasswd_users": ({ service, body }, cluster, id) =>
    addUser(providerOf(service, cluster, id), body),
  "PATCH /clusters/*/identity_providers/*/htpasswd_users/*": ({ service, body }, cluster, provider, id) => {
    const user = orNotFound(providerOf(service, cluster, provider).users.get(id), `User '${id}'`);
    user.password = passwordIn(body);
    return { id, username: user.username };
  },
  "DELETE /clusters/*/identity_providers/*/htpasswd_users/*": ({ service }, cluster, provider, id) => {
    const { users } = providerOf(service, cluster, provider);
    orNotFound(users.get(id), `User '${id}'`);
    refuseUnless(users.size > 1, "An htpasswd identity provider needs a user");
    users.delete(id);
  },
};
