import { type Context, messageOf } from "terrasmith";
import { HttpError } from "terrasmith/http";
import type { Hub, Labels, Membership } from "../../api/hub.js";
import { finish } from "./operations.js";

const markLabel = "terraform-owner";

export function markOf({ labels }: Membership): string | undefined {
  return labels[markLabel];
}

export function withMark(labels: Labels, mark: string | undefined): Labels {
  return { ...labels, [markLabel]: mark };
}

/** Changes the owner's mark, and no other label. A membership that has none works without it. */
export async function writeMark(
  hub: Hub,
  membership: Membership,
  mark: string | undefined,
  context: Context,
): Promise<void> {
  try {
    await finish(hub, await hub.setLabels(withMark(membership.labels, mark)), "label", context);
  } catch (error) {
    if (!(error instanceof HttpError && error.status === 403 && markOf(membership) === undefined))
      throw error;
    context.warn(
      `The ${hub.label} was not marked as this resource's.\nA later destroy of another resource that manages it ` +
        `would delete it. Marking needs the permission gkehub.memberships.update. ${messageOf(error)}`,
    );
  }
}
