// The image registries that a hosted cluster may use.
import { type Plan, t } from "terrasmith";
import { redacted } from "../../../shared/ocm/common/cluster/proxy.js";
import { samePem, unindent } from "../../../shared/ocm/common/spelling.js";
import type { RosaCluster, Settings } from "../../api/rosa-cluster-json.js";

const registries = t.list(t.string()).default([]);

const attributes = {
  registry_sources: t
    .object({
      allowed_registries: registries.describe("The only registries to use, such as `*.example.com`."),
      blocked_registries: registries.describe("Registries never to use."),
      insecure_registries: registries.describe("Registries to reach without a valid certificate."),
    })
    .check((sources) =>
      sources.allowed_registries.length > 0 && sources.blocked_registries.length > 0
        ? "must not have both allowed_registries and blocked_registries"
        : undefined,
    )
    .optional()
    .keepIfOmitted()
    .describe("Which registries pods and builds may pull from and push to."),
  allowed_registries_for_import: t
    .list(
      t.object({
        domain_name: t.string().optional().describe("The registry's host."),
        insecure: t.boolean().optional().describe("Whether it speaks plain HTTP."),
      }),
    )
    .default([])
    .describe("The only registries from which users may import images."),
  additional_trusted_ca: t
    .map(t.string().normalize(unindent).equals(samePem))
    .default({})
    .describe("PEM certificates of the authorities to trust, by the registry's host."),
  platform_allowlist_id: t
    .string()
    .optional()
    .computed()
    .stable()
    .keepIfOmitted("")
    .describe("OCM's list of the registries that OpenShift itself needs. By default, OCM chooses."),
};

export const registryConfig = t
  .object(attributes)
  .optional()
  .keepIfOmitted()
  .describe(
    "Limits on image registries. Removing it lifts them. While it is unset, those set elsewhere stay.",
  );

type Registries = Plan<typeof attributes>;

const noSources = { allowed_registries: [], blocked_registries: [], insecure_registries: [] };

/** Every field is sent, since the service keeps one that is left out. */
export function registrySettings(wanted: Registries | undefined): Settings["registry_config"] {
  const { registry_sources, allowed_registries_for_import = [], additional_trusted_ca = {} } = wanted ?? {};
  return {
    registry_sources: registry_sources ?? noSources,
    allowed_registries_for_import,
    // A configuration that was generated from an import has the service's stand-in for each certificate.
    additional_trusted_ca: Object.values(additional_trusted_ca).includes(redacted)
      ? undefined
      : additional_trusted_ca,
    platform_allowlist_id: wanted?.platform_allowlist_id || undefined,
  };
}

/** `written` is the plan or the state. It has the certificates, which the service hides. */
export function reportedRegistries(
  found: RosaCluster["settings"]["registry_config"],
  written: Registries | undefined,
): Registries | undefined {
  if (!found) return undefined;
  const { registry_sources: sources, allowed_registries_for_import = [], additional_trusted_ca = {} } = found;
  const limits = [
    ...Object.values(sources ?? {}),
    allowed_registries_for_import,
    Object.keys(additional_trusted_ca),
  ];
  // Shown after an import, settings that limit nothing would be cleared, and that restarts every node.
  if (!written && limits.flat().length === 0) return undefined;
  return {
    registry_sources: written && !sources ? undefined : { ...noSources, ...sources },
    allowed_registries_for_import: allowed_registries_for_import.map(({ domain_name, insecure }) => {
      const known = written?.allowed_registries_for_import.find((other) => other.domain_name === domain_name);
      return { domain_name, insecure: insecure || (known?.insecure === undefined ? undefined : false) };
    }),
    additional_trusted_ca: Object.fromEntries(
      Object.entries(additional_trusted_ca).map(([host, hidden]) => [
        host,
        written?.additional_trusted_ca[host] ?? hidden,
      ]),
    ),
    platform_allowlist_id: found.platform_allowlist_id ?? found.platform_allowlist_href?.split("/").at(-1),
  };
}
