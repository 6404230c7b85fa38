import { shape } from "terrasmith/http";
import { membership, membershipSchema } from "../../shared/ocm/common/group-membership.js";
import { rhcs } from "../provider.js";

const inOcm = shape.object({ cluster: shape.string(), group: shape.string(), id: shape.string() });

export const groupMembership = rhcs.resource("group_membership", {
  ...membership,
  subcategory: "Access",
  schema: membershipSchema("immutable"),
  moveFrom: [{ type: "ocm_group_membership", convert: ({ state }) => inOcm.read(state) }],
});
