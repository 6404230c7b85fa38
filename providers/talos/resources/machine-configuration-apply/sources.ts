import { isDeepStrictEqual } from "node:util";
import { fileNamedBy } from "../../common/patch-path.js";

/** What a node's configuration is made from. */
export interface Sources {
  readonly machine_configuration_input?: string | undefined;
  readonly machine_configuration_input_wo?: string | undefined;
  readonly config_patches?: readonly (string | undefined)[] | undefined;
}

/** The sources in the state, and what was made of them. */
export interface Previous extends Sources {
  readonly machine_configuration?: string | undefined;
  readonly machine_configuration_hash?: string | undefined;
}

/** The stored configuration, if it was made from these sources. A file may have changed, so none may be named. */
export function keptConfiguration(sources: Sources, previous: Previous | undefined): string | undefined {
  const input = sources.machine_configuration_input_wo ?? sources.machine_configuration_input ?? "";
  const isSame =
    input === previous?.machine_configuration_input &&
    isDeepStrictEqual(sources.config_patches, previous.config_patches) &&
    !sources.config_patches?.some((patch = "") => fileNamedBy(patch));
  return isSame ? previous.machine_configuration : undefined;
}
