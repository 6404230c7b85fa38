// What the application's resource and data source share.
import { t } from "terrasmith";
import type { Application } from "../api/applications.js";
import { assertNotId, type ClientContext, type Named, objectName } from "./named.js";

export const applicationMembers = {
  name: objectName.describe("The application's name."),
  id: t.string().computed().describe("The application's identifier."),
  version: t
    .string()
    .computed()
    .describe("The version of its configuration, which includes its release channels."),
};

export const noCleanupMeaning =
  "Whether Prodvana leaves what it deployed in place when the application is deleted.";

/** The `lock` of an application and of its release channels, which are all one configuration to the service. */
export function applicationLock(name: string): string {
  return `application ${name}`;
}

export function applicationNamed(name: string, { client, signal }: ClientContext): Named<Application> {
  async function find(): Promise<Application | undefined> {
    const application = await client.applications.get(name, signal);
    assertNotId("application", name, application);
    return application;
  }
  return { title: `Application "${name}"`, find };
}

export function applicationAttributes({ id, name, version, description, noCleanupOnDelete }: Application) {
  return {
    id,
    name,
    version,
    description: description || undefined,
    no_cleanup_on_delete: noCleanupOnDelete,
  };
}
