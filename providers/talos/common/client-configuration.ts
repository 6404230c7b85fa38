// The `client_configuration` attribute, with which most types of siderolabs/talos take a node's credentials.
import { t } from "terrasmith";
import { findPem } from "../../shared/net/pem.js";
import type { GivenCredentials } from "./node-session.js";

/** The PEM text that a value of `client_configuration` encodes. */
export const decodePem = (text: string): string => Buffer.from(text, "base64").toString();

/** A check for a value that holds base64 of PEM. */
export function base64Pem(text: string): string | undefined {
  if (findPem(decodePem(text)).length > 0) return undefined;
  const advice = text.includes("-----BEGIN") ? ", but is plain PEM. Pass it through base64encode()" : "";
  return `must be base64 of PEM, as a talosconfig holds it${advice}`;
}

/** Too short for any key, like the "fake-key" of a test that only plans. */
export const isPlaceholder = (text: string): boolean => text.length < 40;

const encoded = t.string().check(base64Pem);
const encodedOrPlaceholder = t.string().check((text) => (isPlaceholder(text) ? undefined : base64Pem(text)));

const credentialsOf = (part: typeof encoded) =>
  t
    .object({
      ca_certificate: part.describe("The Talos certificate authority, as base64 of PEM."),
      client_certificate: part.describe("A client certificate with the `os:admin` role, as base64 of PEM."),
      client_key: part.sensitive().describe("The certificate's key, as base64 of PEM."),
    })
    .describe("The credentials that the node accepts once it is configured.");

/** The attribute as a required input. */
export const clientConfiguration = credentialsOf(encoded);

/** The attribute and its write-only twin, for a resource that takes exactly one of them. */
export const eitherClientConfiguration = {
  client_configuration: credentialsOf(encodedOrPlaceholder).optional(),
  client_configuration_wo: credentialsOf(encodedOrPlaceholder)
    .optional()
    .writeOnly()
    .describe("In place of `client_configuration`, to keep it out of plans and state."),
};

export type ClientConfiguration = Record<"ca_certificate" | "client_certificate" | "client_key", string>;

/** Decodes whichever of `client_configuration` and `client_configuration_wo` is set. */
export function decodeCredentials(values: {
  readonly client_configuration?: ClientConfiguration | undefined;
  readonly client_configuration_wo?: ClientConfiguration | undefined;
}): GivenCredentials {
  const attribute = values.client_configuration_wo ? "client_configuration_wo" : "client_configuration";
  const given = values[attribute];
  return {
    ca: decodePem(given?.ca_certificate ?? ""),
    crt: decodePem(given?.client_certificate ?? ""),
    key: decodePem(given?.client_key ?? ""),
    paths: {
      ca: [attribute, "ca_certificate"],
      crt: [attribute, "client_certificate"],
      key: [attribute, "client_key"],
    },
  };
}
