import { AlreadyExistsError, matches, ProviderError, t } from "terrasmith";
import { getLinkedRoles } from "../api/accounts.js";
import { rhcs } from "../provider.js";

const accountOf = (arn: string): string | undefined => arn.split(":")[4];

export const rosaOcmRoleLink = rhcs.resource("rosa_ocm_role_link", {
  description: "Links an IAM role to your organization, so that OCM can look into that AWS account.",
  subcategory: "AWS access",
  schema: {
    id: t.string().computed().stable().describe("The role's ARN."),
    role_arn: t
      .string()
      .replace()
      .normalize((arn) => arn.trim())
      .check(
        matches(/^arn:aws(-us-gov|-cn)?:iam::\d{12}:role\/[^,\s]+$/, "the ARN of an IAM role, with no comma"),
      )
      .describe("The role. An AWS account can have one in an organization."),
  },
  identity: ["role_arn"],
  // All links are in one label, which each change reads and writes whole.
  lock: () => "linked roles",

  async create(context) {
    const { role_arn } = context.plan;
    const { arns, save } = await getLinkedRoles(context);
    if (arns.includes(role_arn)) throw new AlreadyExistsError(`Role ${role_arn} is already linked.`);
    const rival = arns.find((arn) => accountOf(arn) === accountOf(role_arn));
    if (rival) {
      throw new ProviderError(
        `That AWS account can have one linked role, and has ${rival}. Unlink it first.`,
        {
          path: "role_arn",
        },
      );
    }
    await save([...arns, role_arn]);
    return { id: role_arn };
  },
  async read(context) {
    const { role_arn } = context.state;
    return (await getLinkedRoles(context)).arns.includes(role_arn) ? { id: role_arn } : undefined;
  },
  async delete(context) {
    const { role_arn } = context.state;
    const { arns, save } = await getLinkedRoles(context);
    if (arns.includes(role_arn)) await save(arns.filter((arn) => arn !== role_arn));
  },
});
