// Which of a ROSA cluster's properties are the user's. The rules for sharing the map are those of any cluster.
import { isDeepStrictEqual } from "node:util";
import { type PrivateState, t } from "terrasmith";
import { mergeProperties } from "../../../shared/ocm/common/cluster/properties.js";

type Properties = Readonly<Record<string, string>>;

/** Who created the cluster. Modules set it to whoever runs Terraform, and OCM never changes it. */
export const creatorKey = "rosa_creator_arn";

/** These mark a cluster as made by Terraform. Their values would name a build of Red Hat's provider, so are empty. */
export const markers: Properties = { rosa_tf_version: "", rosa_tf_commit: "" };

/** Whether two maps differ at most in who the creator is. */
export function sameProperties(a: Properties, b: Properties): boolean {
  const anonymous = (map: Properties): Properties =>
    creatorKey in map ? { ...map, [creatorKey]: "" } : { ...map };
  return isDeepStrictEqual(anonymous(a), anonymous(b));
}

export const properties = t
  .map(t.string())
  .optional()
  .computed()
  .stable()
  .keepIfOmitted({})
  .equals(sameProperties)
  .check((map) => {
    const reserved = Object.keys(markers).find((key) => key in map);
    return reserved && `must not have ${reserved}, which the provider sets`;
  })
  .describe(
    "Properties to manage. Those that other clients set are left alone. `rosa_creator_arn` must be the ARN of " +
      "whoever creates the cluster, and later changes to it are ignored.",
  );

export function withoutMarkers(all: Properties): Properties {
  return Object.fromEntries(Object.entries(all).filter(([key]) => !Object.hasOwn(markers, key)));
}

/** The whole map to send, or nothing if OCM has it already. */
export function patchedProperties(
  privateState: PrivateState,
  sources: { all: Properties; stored: Properties; configured: Properties | undefined },
): Properties | undefined {
  const creator = sources.all[creatorKey];
  const patched = { ...mergeProperties(privateState, sources), ...(creator && { [creatorKey]: creator }) };
  return isDeepStrictEqual(patched, { ...sources.all }) ? undefined : patched;
}
