import { t } from "terrasmith";
import { getCurrentAccount } from "../api/accounts.js";
import { rhcs } from "../provider.js";

/** Red Hat's AWS account behind each of its API servers, which the service does not tell. */
function awsAccountOf(host: string): string {
  if (host.endsWith("openshiftusgov.com")) {
    if (host.includes("stage")) return "448870092490";
    return host.includes("int") ? "449053620653" : "448648337690";
  }
  if (host.includes("stage")) return "644306948063";
  return host.includes("integration") ? "896164604406" : "710019948333";
}

const fact = (meaning: string) => t.string().computed().describe(meaning);

export const info = rhcs.dataSource("info", {
  description: "The account that the provider has signed in to.",
  schema: {
    account_id: fact("Identifier of the account."),
    account_name: fact("Its owner's full name."),
    account_username: fact("Its user name."),
    account_email: fact("Its email address."),
    organization_id: fact("Identifier of its organization."),
    organization_external_id: fact("That organization's number at Red Hat."),
    organization_name: fact("That organization's name."),
    ocm_api: fact("URL of the API server."),
    ocm_aws_account_id: fact("The AWS account from which that server assumes your roles."),
  },
  async read(context) {
    const { organization, ...account } = await getCurrentAccount(context);
    const { origin } = context.client;
    return {
      account_id: account.id,
      account_name: `${account.first_name} ${account.last_name}`,
      account_username: account.username,
      account_email: account.email,
      organization_id: organization.id,
      organization_external_id: organization.external_id,
      organization_name: organization.name,
      ocm_api: origin,
      ocm_aws_account_id: awsAccountOf(new URL(origin).hostname),
    };
  },
});
