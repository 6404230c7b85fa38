// An identity provider's JSON, from the attributes of its kind.
import type { Plan } from "terrasmith";
import { hashPassword } from "../../common/htpasswd.js";
import type { kindAttributes } from "./kinds.js";

type Kinds = Plan<typeof kindAttributes>;
type Ldap = NonNullable<Kinds["ldap"]>;

/** The attributes that Red Hat's clients choose where the user does not. */
export function ldapAttributes({ attributes }: Ldap): Ldap["attributes"] {
  const { id = ["dn"], email = ["mail"], name = ["cn"], preferred_username = ["uid"] } = attributes;
  return { id, email, name, preferred_username };
}

/** Puts a write-only secret in the place of its twin, and leaves out what is empty. */
function forService(settings: object): object {
  const sent = Object.entries(settings).filter(
    ([name, value]) => value !== undefined && value !== "" && !name.endsWith("_wo_version"),
  );
  return Object.fromEntries(sent.map(([name, value]) => [name.replace(/_wo$/, ""), value]));
}

export async function encodeKind({ htpasswd, github, gitlab, google, ldap, openid }: Kinds): Promise<object> {
  if (github) return { type: "GithubIdentityProvider", github: forService(github) };
  if (gitlab) return { type: "GitlabIdentityProvider", gitlab: forService(gitlab) };
  if (google) return { type: "GoogleIdentityProvider", google: forService(google) };
  if (openid) return { type: "OpenIDIdentityProvider", open_id: forService(openid) };
  if (ldap)
    return { type: "LDAPIdentityProvider", ldap: forService({ ...ldap, attributes: ldapAttributes(ldap) }) };
  const users = (htpasswd?.users ?? []).map(async ({ username, password, password_wo }) => ({
    username,
    hashed_password: await hashPassword(password ?? password_wo ?? ""),
  }));
  return { type: "HTPasswdIdentityProvider", htpasswd: { users: { items: await Promise.all(users) } } };
}
