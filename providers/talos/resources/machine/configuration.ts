import { createHash } from "node:crypto";
import type { Context } from "terrasmith";
import { parseImage } from "../../api/versions.js";
import { readAs, writeMapping } from "../../common/machine-config/conform.js";
import { imagesOf, withImages } from "../../common/machine-config/kubernetes-images.js";
import { tidy } from "../../common/machine-config/parse-yaml.js";
import { parseConfig } from "../../common/machine-config/patch.js";
import { printYaml } from "../../common/machine-config/print-yaml.js";
import { free } from "../../common/machine-config/shapes/shape.js";
import type { Mapping } from "../../common/machine-config/tree.js";
import { checkConfig, readConfig, redactSecrets } from "../../common/patches.js";

interface Sources {
  readonly machine_configuration?: string | undefined;
  readonly machine_configuration_wo?: string | undefined;
}

type Previous = Sources & { readonly machine_configuration_hash?: string | undefined };

export interface Configuration {
  readonly text: string;
  readonly documents: readonly Mapping[];
  readonly hash: string;
  /** Whether it differs from the one in the state. */
  readonly isChanged: boolean;
}

/** The same hash as in siderolabs/talos, since of a write-only configuration its state holds nothing else. */
function hashOf(config: readonly Mapping[], ignoresKubernetes: boolean): string {
  const untagged = Object.entries(imagesOf(config)).map(([part, image]) => [
    part,
    parseImage(image).repository,
  ]);
  const documents = ignoresKubernetes ? withImages(config, Object.fromEntries(untagged)) : config;
  const sorted = documents.map(
    (document) =>
      writeMapping(readAs({ document }, { kind: "map", of: free }), { kind: "map", of: free }).document ?? {},
  );
  return createHash("sha256")
    .update(printYaml(sorted, { lossy: true }))
    .digest("hex");
}

/** Parses the configuration, masks its secrets, and compares it with the state's. */
export function readConfiguration(
  sources: Sources,
  state: Previous | undefined,
  ignoresKubernetes: boolean,
  { warn, redact }: Context,
  { check = false } = {},
): Configuration {
  const attribute =
    sources.machine_configuration_wo === undefined ? "machine_configuration" : "machine_configuration_wo";
  const given = sources[attribute] ?? "";
  const documents = readConfig(attribute, given);
  redactSecrets(documents, redact);
  const hash = hashOf(documents, ignoresKubernetes);
  const stored = state?.machine_configuration;
  const storedHash =
    stored === undefined
      ? state?.machine_configuration_hash
      : stored === given
        ? hash
        : hashOf(parseConfig(stored), ignoresKubernetes);
  const isChanged = hash !== storedHash;
  if (check && isChanged) checkConfig(documents, { warn, stored });
  return { text: tidy(given), documents, hash, isChanged };
}
