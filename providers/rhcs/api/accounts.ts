// Account management: who is signed in, and the roles that are linked to their organization.
import { type Infer, path, shape } from "terrasmith/http";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { list } from "../../shared/ocm/api/requests.js";
import { id, text, unread } from "../../shared/ocm/api/shapes.js";

const account = shape.object({
  id,
  first_name: text,
  last_name: text,
  username: text,
  email: text,
  organization: shape.object({ id, external_id: text, name: text }),
});

const base = ({ client }: RequestContext): string => `${client.origin}/api/accounts_mgmt/v1`;

export function getCurrentAccount(context: RequestContext): Promise<Infer<typeof account>> {
  return context.client.get(`${base(context)}/current_account`, { shape: account });
}

/** The organization's label that holds the ARNs, joined by commas. */
const key = "sts_ocm_role";

export interface LinkedRoles {
  readonly arns: readonly string[];
  /** Replaces them all. */
  save(arns: readonly string[]): Promise<void>;
}

export async function getLinkedRoles(context: RequestContext): Promise<LinkedRoles> {
  const { client } = context;
  const { organization } = await getCurrentAccount(context);
  const labels = base(context) + path`/organizations/${organization.id}/labels`;
  const all = await list(context, labels, shape.object({ key: text, value: text }));
  const label = all.find((label) => label.key === key);
  return {
    arns: label?.value.match(/[^,\s]+/g) ?? [],
    async save(arns) {
      const body = { kind: "Label", key, value: arns.join(",") };
      if (!label) await client.post(labels, body, unread);
      else if (arns.length > 0) await client.patch(`${labels}/${key}`, body, unread);
      else await client.delete(`${labels}/${key}`, unread);
    },
  };
}
