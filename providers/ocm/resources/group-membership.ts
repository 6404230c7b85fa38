import { membership, membershipSchema } from "../../shared/ocm/common/group-membership.js";
import { ocm } from "../provider.js";

export const groupMembership = ocm.resource("group_membership", {
  ...membership,
  schema: membershipSchema("replace"),
});
