// The attributes of each kind of identity provider. The service edits none of them but an htpasswd password.
// So one that a reply leaves out is kept, as is a kind that is ignored, of which the service never hears.
import { matches, minLength, t, url } from "terrasmith";
import { oneLine, sameMembers, samePem, unindent } from "../../../shared/ocm/common/spelling.js";

const secret = t.string().sensitive().unreadable().normalize(oneLine);
const line = t.string().replace().keepIfOmitted("").normalize(oneLine);
const names = t.list(t.string()).optional().replace().keepIfOmitted();
const ca = t.string().optional().unreadable().replace().normalize(unindent).equals(samePem);

export const kindAttributes = {
  htpasswd: t
    .object({
      username: line.check(minLength(1)).describe("The user's name."),
      password: secret.describe("The user's password. It changes in place."),
    })
    .optional()
    .describe("One user, with a password that the cluster keeps."),
  ldap: t
    .object({
      url: line
        .check(matches(/^ldaps?:\/\//i, "a URL that starts with ldap:// or ldaps://"))
        .describe("An RFC 2255 URL with the server and the search."),
      bind_dn: line.describe("The account that looks users up, as a DN."),
      bind_password: secret.replace().describe("The password of `bind_dn`."),
      ca: ca.describe("PEM text of the authorities that sign the server's certificate."),
      insecure: t
        .boolean()
        .default(false)
        .replace()
        .keepIfOmitted(false)
        .describe("Connects to `ldap://` URLs without TLS."),
      attributes: t
        .object({
          id: names.describe("Attributes that give the user's identity."),
          email: names.describe("Attributes that give the email address."),
          name: names.describe("Attributes that give the display name."),
          preferred_username: names.describe("Attributes that give the user name."),
        })
        .describe("Which LDAP attributes describe a user. Of each list, the first with a value counts."),
    })
    .optional()
    .keepIfOmitted()
    .describe("An LDAP directory."),
  openid: t
    .object({
      issuer: line.check(url()).describe("The issuer's URL."),
      client_id: line.describe("The client's identifier."),
      client_secret: secret.replace().describe("The client's secret."),
      ca: ca.describe("PEM text of the authorities that sign the issuer's certificate."),
      extra_scopes: names.describe("Scopes to ask for besides `openid`."),
      extra_authorize_parameters: t
        .list(t.string().check(matches(/^[^=]+=/, 'a parameter such as "prompt=login"')))
        .optional()
        .replace()
        .keepIfOmitted()
        .check(namesEachOnce)
        .equals(sameMembers)
        .describe("Parameters to add to the authorization request, each as `name=value`."),
      claims: t
        .object({
          email: names.describe("Claims that give the email address."),
          groups: names.describe("Claims that give the groups."),
          name: names.describe("Claims that give the display name."),
          preferred_username: names.describe("Claims that give the user name."),
        })
        .describe("Which claims describe a user."),
    })
    .optional()
    .keepIfOmitted()
    .describe("An OpenID Connect issuer."),
};

function namesEachOnce(parameters: string[]): string | undefined {
  const distinct = new Set(parameters.map((parameter) => parameter.split("=")[0]));
  return distinct.size < parameters.length ? "must name each parameter once" : undefined;
}
