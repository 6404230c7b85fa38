import { type Context, messageOf, ProviderError } from "terrasmith";
import type { Values } from "./values.js";

const path = ["sts", "trust_policy_external_id"];

/**
 * Refuses an external ID, or the lack of one, that the installer's or the support role would not accept.
 * OCM needs no AWS credentials from Terraform, so a role that cannot be read is passed over.
 */
export async function assertTrusted(context: Context, { sts, cloud_region = "" }: Values): Promise<void> {
  const given = sts?.trust_policy_external_id;
  for (const arn of [sts?.role_arn, sts?.support_role_arn]) {
    if (!arn) continue;
    const { listExternalIds } = await import("../../api/iam.js");
    const accepted = await listExternalIds(arn, cloud_region, context.signal).catch((error: unknown) => {
      context.signal.throwIfAborted();
      const message = `The trust policy of ${arn} was not checked, since it could not be read: ${messageOf(error)}`;
      if (given) context.warn(message, { path });
      else context.log.info(message);
    });
    if (!accepted) return;
    if (given ? accepted.includes(given) : accepted.length === 0) continue;
    const choices = accepted.map((id) => JSON.stringify(id)).join(" or ");
    throw new ProviderError(
      choices
        ? `The trust policy of ${arn} asks for the external ID ${choices}. Set sts.trust_policy_external_id to match.`
        : `The trust policy of ${arn} asks for no external ID. Add the condition to it, or remove sts.trust_policy_external_id.`,
      { path },
    );
  }
}
