// An identity provider's JSON, to and from the attributes of its kind.
import type { Plan, State } from "terrasmith";
import { at, booleanAt, stringAt, stringMapAt, stringsAt } from "../../../shared/http/json.js";
import type { kindAttributes } from "./kinds.js";

type Kinds = State<typeof kindAttributes>;

/** One kind, with as much as a reply gives of it. */
type ReportedKind = { [Kind in keyof Kinds]: Partial<Kinds[Kind]> } & {
  ldap?: Pick<NonNullable<Kinds["ldap"]>, "attributes">;
  openid?: Pick<NonNullable<Kinds["openid"]>, "claims">;
};

export function encodeKind({ htpasswd, ldap, openid }: Plan<typeof kindAttributes>): object {
  if (htpasswd) return { type: "HTPasswdIdentityProvider", htpasswd };
  if (ldap) return { type: "LDAPIdentityProvider", ldap };
  // The attribute is a list, as in the origin, and the API takes a map.
  const parameters = openid?.extra_authorize_parameters?.map((parameter) => parameter.split(/=(.*)/s, 2));
  return {
    type: "OpenIDIdentityProvider",
    open_id: { ...openid, extra_authorize_parameters: parameters && Object.fromEntries(parameters) },
  };
}

/** `stored` tells the kind when the reply does not. */
export function decodeKind(json: unknown, stored: Kinds): ReportedKind {
  const text = (...path: string[]): string | undefined => stringAt(json, ...path) || undefined;
  const names = (...path: string[]): string[] | undefined =>
    at(json, ...path) ? stringsAt(json, ...path) : undefined;

  if (stored.htpasswd || at(json, "htpasswd") || text("type") === "HTPasswdIdentityProvider") {
    return { htpasswd: { username: text("htpasswd", "username") } };
  }
  if (stored.ldap || at(json, "ldap")) {
    return {
      ldap: {
        url: text("ldap", "url"),
        bind_dn: text("ldap", "bind_dn"),
        insecure: booleanAt(json, "ldap", "insecure"),
        attributes: {
          id: names("ldap", "attributes", "id"),
          email: names("ldap", "attributes", "email"),
          name: names("ldap", "attributes", "name"),
          preferred_username: names("ldap", "attributes", "preferred_username"),
        },
      },
    };
  }
  if (stored.openid || at(json, "open_id")) {
    const parameters = Object.entries(stringMapAt(json, "open_id", "extra_authorize_parameters"));
    return {
      openid: {
        issuer: text("open_id", "issuer"),
        client_id: text("open_id", "client_id"),
        extra_scopes: names("open_id", "extra_scopes"),
        extra_authorize_parameters:
          parameters.length > 0 ? parameters.map((pair) => pair.join("=")) : undefined,
        claims: {
          email: names("open_id", "claims", "email"),
          groups: names("open_id", "claims", "groups"),
          name: names("open_id", "claims", "name"),
          preferred_username: names("open_id", "claims", "preferred_username"),
        },
      },
    };
  }
  throw new Error(
    `This resource manages htpasswd, LDAP and OpenID providers, but this one is a ${text("type")}.`,
  );
}
