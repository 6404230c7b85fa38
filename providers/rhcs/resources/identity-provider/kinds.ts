// The attributes of each kind of identity provider. Only the users of an htpasswd one can be changed.
import { isIP } from "node:net";
import { alsoRequires, conflictsWith, exactlyOneOf, matches, minLength, t, url } from "terrasmith";
import { oneLine, samePem, unindent } from "../../../shared/ocm/common/spelling.js";
import { password, username } from "../../common/htpasswd.js";

const line = t.string().immutable().keepIfOmitted().normalize(oneLine);
const names = t.list(t.string()).optional().immutable().keepIfOmitted();
const chosenNames = names.computed().nullable();
const secret = t.string().optional().sensitive().normalize(oneLine);
const version = t.integer().optional().unreadable();
const ca = t
  .string()
  .optional()
  .unreadable()
  .immutable()
  .normalize(unindent)
  .equals(samePem)
  .describe("PEM text of the authorities that sign the server's certificate.");

/** An OAuth application. */
const application = {
  client_id: line.describe("The client's identifier."),
  client_secret: secret.unreadable().immutable().describe("The client's secret."),
  client_secret_wo: secret.writeOnly().describe("The same, kept out of state and plans."),
  client_secret_wo_version: version.replace().describe("Change it to send a new `client_secret_wo`."),
};
const oneSecret = [
  exactlyOneOf("client_secret", "client_secret_wo"),
  alsoRequires("client_secret_wo_version", "client_secret_wo"),
];

const user = t
  .object({
    username: username.describe("The user's name."),
    password: password.optional().unreadable().describe("The user's password."),
    password_wo: password.optional().writeOnly().describe("The same, kept out of state and plans."),
    password_wo_version: version.describe("Change it to send a new `password_wo`."),
  })
  .check(exactlyOneOf("password", "password_wo"), alsoRequires("password_wo_version", "password_wo"));

function enterpriseHost(host: string): string | undefined {
  if (/(^|\.)github\.com$/.test(host)) return "must be left out for github.com";
  const isHost = /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/.test(host) || isIP(host) !== 0;
  return isHost || host === "" ? undefined : "must be a host name in lower case, or an IP address";
}

export const kindAttributes = {
  htpasswd: t
    .object({
      users: t
        .list(user)
        .key("username")
        .check(minLength(1))
        .describe("The users. Any that were added elsewhere are left alone."),
    })
    .optional()
    .describe("Users with passwords that the cluster keeps."),
  github: t
    .object({
      ...application,
      ca,
      hostname: line.optional().check(enterpriseHost).describe("The host of GitHub Enterprise."),
      organizations: names.describe("Lets in the members of these organizations."),
      teams: t
        .list(t.string().check(matches(/^[^/]+\/[^/]+$/, 'a team such as "organization/team"')))
        .optional()
        .immutable()
        .keepIfOmitted()
        .describe("Lets in the members of these teams, each as `organization/team`."),
    })
    .check(...oneSecret, exactlyOneOf("organizations", "teams"))
    .optional()
    .describe("GitHub."),
  gitlab: t
    .object({ ...application, ca, url: line.check(url()).describe("The server's URL.") })
    .check(...oneSecret)
    .optional()
    .describe("GitLab."),
  google: t
    .object({
      ...application,
      hosted_domain: line
        .optional()
        .check(matches(/^[a-z0-9-]+(\.[a-z0-9-]+)+\.?$/i, 'a domain such as "example.com"'))
        .describe("Lets in only this domain's users. Needed unless `mapping_method` is `lookup`."),
    })
    .check(...oneSecret)
    .optional()
    .describe("Google."),
  ldap: t
    .object({
      url: line
        .check(matches(/^ldaps?:\/\//i, "a URL that starts with ldap:// or ldaps://"))
        .describe("An RFC 2255 URL with the server and the search."),
      bind_dn: line.optional().describe("The account that looks users up, as a DN."),
      bind_password: secret.unreadable().immutable().describe("The password of `bind_dn`."),
      bind_password_wo: secret.writeOnly().describe("The same, kept out of state and plans."),
      bind_password_wo_version: version.replace().describe("Change it to send a new `bind_password_wo`."),
      ca,
      insecure: t
        .boolean()
        .optional()
        .computed()
        .immutable()
        .keepIfOmitted(false)
        .describe("Connects to `ldap://` URLs without TLS."),
      attributes: t
        .object({
          id: chosenNames.describe("Attributes that give the user's identity, or else `dn`."),
          email: chosenNames.describe("Attributes that give the email address, or else `mail`."),
          name: chosenNames.describe("Attributes that give the display name, or else `cn`."),
          preferred_username: chosenNames.describe("Attributes that give the user name, or else `uid`."),
        })
        .describe("Which LDAP attributes describe a user. Of each list, the first with a value counts."),
    })
    .check(
      conflictsWith("bind_password", "bind_password_wo"),
      alsoRequires("bind_password_wo_version", "bind_password_wo"),
      ({ bind_dn, bind_password, bind_password_wo }) =>
        !bind_dn === !(bind_password || bind_password_wo)
          ? undefined
          : "must have both bind_dn and its password, or neither",
    )
    .optional()
    .describe("An LDAP directory."),
  openid: t
    .object({
      ...application,
      ca,
      issuer: line.check(url()).describe("The issuer's URL."),
      extra_scopes: names.describe("Scopes to ask for besides `openid`."),
      extra_authorize_parameters: t
        .map(t.string())
        .optional()
        .immutable()
        .keepIfOmitted()
        .describe("Parameters to add to the authorization request."),
      claims: t
        .object({
          email: names.describe("Claims that give the email address."),
          groups: names.describe("Claims that give the groups."),
          name: names.describe("Claims that give the display name."),
          preferred_username: names.describe("Claims that give the user name."),
        })
        .describe("Which claims describe a user."),
    })
    .check(...oneSecret)
    .optional()
    .describe("An OpenID Connect issuer."),
};
