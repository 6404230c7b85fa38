import type { PrivateState } from "terrasmith";
import { minorOf } from "../../api/versions.js";
import { fingerprint } from "../machine-config/settings.js";
import type { Mapping } from "../machine-config/tree.js";
import { lastSeen, sighting } from "./memory.js";

/** How a node stands to the configuration that it should have. */
export type Standing = "same" | "wiped" | "edited" | "staged";

/** By the latest refresh. A node that did not answer counts as the same. */
export function standingOf(
  documents: readonly Mapping[],
  isStaging: boolean,
  privateState: PrivateState,
): Standing {
  const { isBlank, active, staged } = sighting.get(privateState) ?? {};
  if (isBlank) return "wiped";
  if (active === undefined) return "same";
  const wanted = fingerprint(documents);
  // Fingerprints leave out the images of Kubernetes, which may be all that is staged.
  if (isStaging && staged === wanted) return "staged";
  if (active === wanted && (staged ?? wanted) === wanted) return "same";
  // Before Talos 1.10 a node does not show what it has staged.
  const isHidden = minorOf(lastSeen.get(privateState)?.version) < 10;
  return isStaging && isHidden ? "staged" : "edited";
}
