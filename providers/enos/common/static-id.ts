import { t } from "terrasmith";

/** The `id` of a resource that has no identity of its own, as the origin stores it. */
export const staticId = t.string().computed().stable().keepIfOmitted("static").describe("Always `static`.");
