// What the service adds to, hides in and refuses of a ROSA cluster, classic or hosted.
import { at, listAt, recordAt, stringAt, stringMapAt } from "../../simulator/json.js";
import { refuseUnless } from "./errors.js";
import type { Json } from "./model.js";

export const isHosted = (body: unknown): boolean => at(body, "hypershift", "enabled") === true;

const hostedOnly = [
  ["registry_config"],
  ["external_auth_config"],
  ["control_plane"],
  ["auto_node"],
  ["aws", "billing_account_id"],
  ["aws", "additional_allowed_principals"],
  ["aws", "termination_handler_queue_url"],
];

/** Refuses a cluster that lacks what its kind needs, or has what only the other kind takes. */
export function checkTopology(body: Json): void {
  const hasSubnets = listAt(body, "aws", "subnet_ids").length > 0;
  if (isHosted(body)) {
    refuseUnless(hasSubnets, "A hosted cluster needs subnets");
    refuseUnless(at(body, "aws", "sts", "oidc_config", "id"), "A hosted cluster needs an OIDC configuration");
    refuseUnless(
      at(body, "aws", "billing_account_id") || stringAt(body, "region", "id")?.startsWith("us-gov-"),
      "A hosted cluster needs a billing account",
    );
  } else {
    const misplaced = hostedOnly.find((path) => at(body, ...path) !== undefined);
    refuseUnless(!misplaced, `Attribute '${misplaced?.join(".")}' is only for hosted clusters`);
  }
  const sources = recordAt(body, "registry_config", "registry_sources");
  refuseUnless(
    listAt(sources, "allowed_registries").length === 0 || listAt(sources, "blocked_registries").length === 0,
    "Allowed and blocked registries cannot be used together",
  );
  for (const user of listAt(body, "htpasswd", "users", "items")) {
    refuseUnless(
      /^\$2[aby]\$/.test(stringAt(user, "hashed_password") ?? ""),
      "A password must be hashed with bcrypt",
    );
  }
}

/** What a cluster without egress always reaches directly. */
function directDomains(body: Json): string[] {
  const region = stringAt(body, "region", "id");
  return at(body, "properties", "zero_egress") === "true"
    ? [`.s3.${region}.amazonaws.com`, `sts.${region}.amazonaws.com`]
    : [];
}

/** The fields that a reply gives otherwise than they were sent. */
export function shownFields(body: Json): Json {
  const registries = recordAt(body, "registry_config");
  const authorities = Object.keys(stringMapAt(registries, "additional_trusted_ca"));
  const noProxy = [stringAt(body, "proxy", "no_proxy") ?? [], directDomains(body)].flat().join(",");
  return {
    htpasswd: undefined,
    control_plane: undefined,
    additional_trust_bundle: body.additional_trust_bundle ? "REDACTED" : undefined,
    proxy: body.proxy && { ...recordAt(body, "proxy"), no_proxy: noProxy || undefined },
    registry_config: registries && {
      platform_allowlist: { kind: "RegistryAllowlistLink", id: "default" },
      ...registries,
      additional_trusted_ca: Object.fromEntries(authorities.map((host) => [host, "REDACTED"])),
    },
  };
}

/** What `fetch_service_inquiries` adds to `aws`. */
export function inquiries(body: Json): Json {
  const domains = directDomains(body);
  return domains.length > 0 ? { zero_egress: { enabled: true, no_proxy_default_domains: domains } } : {};
}
