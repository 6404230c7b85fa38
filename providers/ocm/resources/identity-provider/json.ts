import type { Plan, State } from "terrasmith";
import { at, booleanAt, stringAt, stringMapAt, stringsAt } from "../../../shared/http/json.js";
import { oneLine, unindent } from "../../common/spelling.js";
import type { kindAttributes } from "./kinds.js";

type Kinds = State<typeof kindAttributes>;

type User = { username: string; password: string };

export function encodeUser({ username, password }: User): User {
  return { username: oneLine(username), password: oneLine(password) };
}

export function encodeKind({ htpasswd, ldap, openid }: Plan<typeof kindAttributes>): object {
  if (htpasswd) {
    return {
      type: "HTPasswdIdentityProvider",
      htpasswd: encodeUser(htpasswd),
    };
  }
  if (ldap) {
    const tidied = {
      url: oneLine(ldap.url),
      bind_dn: oneLine(ldap.bind_dn),
      bind_password: oneLine(ldap.bind_password),
      ca: ldap.ca && unindent(ldap.ca),
    };
    return { type: "LDAPIdentityProvider", ldap: { ...ldap, ...tidied } };
  }
  // The attribute is a list, as in the origin, and the API takes a map.
  const parameters = openid?.extra_authorize_parameters?.map((parameter) => parameter.split(/=(.*)/s, 2));
  return {
    type: "OpenIDIdentityProvider",
    open_id: openid && {
      ...openid,
      issuer: oneLine(openid.issuer),
      client_id: oneLine(openid.client_id),
      client_secret: oneLine(openid.client_secret),
      ca: openid.ca && unindent(openid.ca),
      extra_authorize_parameters: parameters && Object.fromEntries(parameters),
    },
  };
}

/** These fields cannot be edited, so one that a reply leaves out keeps its `prior` value. */
export function decodeKind(json: unknown, prior: Kinds): Kinds {
  const text = (...path: string[]): string | undefined => stringAt(json, ...path) || undefined;
  const names = (...path: string[]): string[] | undefined =>
    at(json, ...path) ? stringsAt(json, ...path) : undefined;
  const { htpasswd, ldap, openid } = prior;

  if (htpasswd || at(json, "htpasswd") || text("type") === "HTPasswdIdentityProvider") {
    return { htpasswd: { username: text("htpasswd", "username") ?? htpasswd?.username ?? "" } };
  }
  if (ldap || at(json, "ldap")) {
    const attribute = (name: keyof NonNullable<Kinds["ldap"]>["attributes"]): string[] | undefined =>
      names("ldap", "attributes", name) ?? ldap?.attributes[name];
    return {
      ldap: {
        url: text("ldap", "url") ?? ldap?.url ?? "",
        bind_dn: text("ldap", "bind_dn") ?? ldap?.bind_dn ?? "",
        insecure: booleanAt(json, "ldap", "insecure") ?? ldap?.insecure ?? false,
        attributes: {
          id: attribute("id"),
          email: attribute("email"),
          name: attribute("name"),
          preferred_username: attribute("preferred_username"),
        },
      },
    };
  }
  if (openid || at(json, "open_id")) {
    const claim = (name: keyof NonNullable<Kinds["openid"]>["claims"]): string[] | undefined =>
      names("open_id", "claims", name) ?? openid?.claims[name];
    const parameters = Object.entries(stringMapAt(json, "open_id", "extra_authorize_parameters"));
    return {
      openid: {
        issuer: text("open_id", "issuer") ?? openid?.issuer ?? "",
        client_id: text("open_id", "client_id") ?? openid?.client_id ?? "",
        extra_scopes: names("open_id", "extra_scopes") ?? openid?.extra_scopes,
        extra_authorize_parameters:
          parameters.length > 0
            ? parameters.map((pair) => pair.join("="))
            : openid?.extra_authorize_parameters,
        claims: {
          email: claim("email"),
          groups: claim("groups"),
          name: claim("name"),
          preferred_username: claim("preferred_username"),
        },
      },
    };
  }
  throw new Error(
    `This resource manages htpasswd, LDAP and OpenID providers, but this one is a ${text("type")}.`,
  );
}
