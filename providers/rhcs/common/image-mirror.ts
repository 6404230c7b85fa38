import { t } from "terrasmith";

/** The attributes that the resource and the data source share. */
export const mirrorAttributes = {
  type: t.string().describe("How images are matched."),
  source: t.string().describe("The registry or repository that is mirrored."),
  mirrors: t.list(t.string()).describe("Where its images are looked for, in order."),
  creation_timestamp: t.string().computed().nullable().stable().describe("When it was created."),
  last_update_timestamp: t.string().computed().nullable().describe("When it was last changed."),
};
