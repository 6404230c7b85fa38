// What a plan says when a node may get its secrets unverified, or may refuse the credentials.
import { type Context, isUnknown } from "terrasmith";
import { shareCertificate } from "../../api/credentials.js";
import { decodePem } from "../client-configuration.js";
import { sameAddress } from "../node-address.js";
import type { Configured, Managed } from "./schema.js";

type Warning = Pick<Context, "warn">;

/** Warns of a node that was configured, and is blank. */
export function previewWiped(node: string, { warn }: Warning): void {
  warn(
    `Node ${node} is in maintenance mode, as after a wipe, and will be configured again.\n` +
      "It cannot prove who it is, so its configuration and the secrets in it go over unverified TLS. Apply only if you know that this is your machine.",
  );
}

/** Warns of what a new address means for a node that the resource has configured. */
export function previewAddress(
  { node, endpoint = node }: Configured,
  state: Managed,
  wasControlPlane: boolean,
  { warn }: Warning,
): void {
  const unverified =
    "A machine there that is in maintenance mode gets the configuration over unverified TLS.";
  if (isUnknown(node) || !sameAddress(node, state.node)) {
    const target = isUnknown(node) ? "an address that is not known yet" : node;
    const kept = wasControlPlane
      ? "still holds the cluster's keys, and stays a member of etcd"
      : "keeps its configuration and the cluster's tokens";
    warn(
      `The configuration of node ${state.node} will go to ${target}.\nIf that is another machine, the old one is not reset: it ${kept}. ` +
        `To retire it, replace this resource with on_destroy.reset. ${unverified}`,
    );
  } else if (isUnknown(endpoint) || !sameAddress(endpoint, state.endpoint ?? state.node)) {
    warn(`Node ${state.node} will be sent its configuration through another endpoint.\n${unverified}`);
  }
}

/** Warns of a certificate authority that is another, or may be. Of write-only credentials, only the latter shows. */
export function previewCredentials(config: Configured, state: Managed, { warn }: Warning): void {
  const path = config.client_configuration_wo ? "client_configuration_wo" : "client_configuration";
  const credentials = config[path];
  const now = isUnknown(credentials) ? credentials : credentials?.ca_certificate;
  const before = state.client_configuration?.ca_certificate;
  if (now === undefined) return;
  if (!isUnknown(now) && (before === undefined || shareCertificate(decodePem(before), decodePem(now))))
    return;
  warn(
    `Node ${state.node} will be locked out if its cluster's secrets are being replaced.\n` +
      `Its certificate authority is ${isUnknown(now) ? "not known until the apply" : "now another"}. A node trusts only the one that it was configured with, and refuses all other credentials until it is wiped.`,
    { path },
  );
}
