// An identity provider's JSON, to and from the attributes of its kind.
import type { Plan, State } from "terrasmith";
import type { IdentityProviderSettings } from "../../../shared/ocm/api/identity-providers.js";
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
export function decodeKind(
  { type, htpasswd, ldap, open_id }: IdentityProviderSettings,
  stored: Kinds,
): ReportedKind {
  if (stored.htpasswd || htpasswd || type === "HTPasswdIdentityProvider")
    return { htpasswd: { ...htpasswd } };
  if (stored.ldap || ldap) return { ldap: ldap ?? { attributes: {} } };
  if (stored.openid || open_id) {
    const parameters = Object.entries(open_id?.extra_authorize_parameters ?? {}).map((pair) =>
      pair.join("="),
    );
    return {
      openid: {
        claims: {},
        ...open_id,
        extra_authorize_parameters: parameters.length > 0 ? parameters : undefined,
      },
    };
  }
  throw new Error(`This resource manages htpasswd, LDAP and OpenID providers, but this one is a ${type}.`);
}
