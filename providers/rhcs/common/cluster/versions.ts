// Which releases a cluster can be installed with, or upgraded to.
import { ProviderError } from "terrasmith";
import type { RequestContext } from "../../../shared/ocm/api/connection.js";
import { isOlderRelease } from "../../../shared/ocm/api/version.js";
import { listReleases } from "../../api/rosa-clusters.js";

/** The release that `version` names. Early configurations have the id, as in `openshift-v4.15.9`. */
export function releaseOf(version: string | undefined): string | undefined {
  return version?.replace(/^openshift-v/, "") || undefined;
}

interface Choice {
  readonly version?: string | undefined;
  readonly channel?: string | undefined;
  readonly channel_group?: string | undefined;
  readonly ec2_metadata_http_tokens?: string | undefined;
}

export function channelGroupOf({ channel, channel_group }: Choice): string {
  return channel_group || channel?.split("-")[0] || "stable";
}

/** Refuses a version or channel that OCM would not install, and names the newest that it would. */
export async function assertInstallable(
  context: RequestContext,
  choice: Choice,
  hosted: boolean,
): Promise<void> {
  const { version, channel } = choice;
  const channelGroup = channelGroupOf(choice);
  const offered = (await listReleases(context, { hosted, channelGroup }))
    .filter(({ channels }) => !channel || channels.includes(channel))
    .map(({ release }) => release)
    .sort((a, b) => (isOlderRelease(a, b) ? 1 : -1));
  const where = channel ? `channel ${channel}` : `channel group ${channelGroup}`;
  const release = version || offered[0];
  if (!release) {
    throw new ProviderError(`OCM offers no release in ${where}.`, {
      path: channel ? "channel" : "channel_group",
    });
  }
  if (!offered.includes(release)) {
    const minor = `${release.split(".", 2).join(".")}.`;
    const nearest = new Set([
      ...offered.filter((other) => other.startsWith(minor)).slice(0, 5),
      ...offered.slice(0, 5),
    ]);
    throw new ProviderError(
      `OCM does not offer ${release} in ${where}. It offers ${[...nearest].join(", ") || "none"}${offered.length > nearest.size ? " and more" : ""}.`,
      { path: "version" },
    );
  }
  if (choice.ec2_metadata_http_tokens === "required" && isOlderRelease(release, "4.11.0")) {
    throw new ProviderError(
      `ec2_metadata_http_tokens = "required" needs OpenShift 4.11 or later, not ${release}.`,
      {
        path: "ec2_metadata_http_tokens",
      },
    );
  }
}

/** Refuses a release that is not among the `available` upgrades of one that is `running`. */
export function assertAvailable(
  release: string,
  running: string | undefined,
  available: readonly string[],
): void {
  if (available.includes(release)) return;
  throw new ProviderError(
    `${release} is not an available upgrade for this cluster, which runs ${running}. Available in its channel: ` +
      `${available.join(", ") || "none"}.`,
    { path: "version" },
  );
}
