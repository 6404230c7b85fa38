import { t } from "terrasmith";
import {
  applicationAttributes,
  applicationMembers,
  applicationNamed,
  noCleanupMeaning,
} from "../common/applications.js";
import { requireNamed } from "../common/named.js";
import { prodvana } from "../provider.js";

export const applicationData = prodvana.dataSource("application", {
  description: "An existing application.",
  schema: {
    ...applicationMembers,
    description: t
      .string()
      .optional()
      .computed()
      .nullable()
      .describe("What the application is for. Setting this filters nothing."),
    no_cleanup_on_delete: t.boolean().computed().describe(noCleanupMeaning),
  },
  read: async (context) =>
    applicationAttributes(await requireNamed(applicationNamed(context.config.name, context))),
});
