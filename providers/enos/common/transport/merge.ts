import { ProviderError, parseDuration } from "terrasmith";
import type { KubernetesTransport, NomadTransport, SshTransport, Transport } from "./schema.js";

export type Merged =
  | { readonly kind: "ssh"; readonly settings: SshTransport }
  | { readonly kind: "kubernetes"; readonly settings: KubernetesTransport }
  | { readonly kind: "nomad"; readonly settings: NomadTransport };

const kinds = ["ssh", "kubernetes", "nomad"] as const;

/** Lays a resource's transport over the provider's settings of the same kind. */
export function merge(defaults: Transport = {}, own: Transport = {}): Merged {
  const kind = kinds.find((name) => own[name]) ?? onlyKind(defaults);
  if (kind === "ssh") return { kind, settings: { ...defaults.ssh, ...own.ssh } };
  if (kind === "nomad") return { kind, settings: { ...defaults.nomad, ...own.nomad } };
  return { kind, settings: { ...defaults.kubernetes, ...own.kubernetes } };
}

function onlyKind(defaults: Transport): Merged["kind"] {
  const [kind, ...others] = kinds.filter((name) => defaults[name]);
  if (kind && others.length === 0) return kind;
  const message = kind
    ? `The provider has several transports (${[kind, ...others].join(", ")}). Choose one, as in transport = { ${kind} = {} }.`
    : "There is no transport. Set one of ssh, kubernetes and nomad in transport, here or on the provider.";
  throw new ProviderError(message, { path: "transport" });
}

/** The `shell_timeout` of any kind of transport, in milliseconds. */
export function shellTimeoutOf({ shell_timeout }: Merged["settings"]): number | undefined {
  return shell_timeout ? parseDuration(shell_timeout) : undefined;
}

/** A setting that must have a value once merged. */
export function required<Name extends string>(
  kind: Merged["kind"],
  settings: Partial<Record<NoInfer<Name>, string>>,
  name: Name,
): string {
  const value = settings[name];
  if (value) return value;
  throw new ProviderError(`The ${kind} transport needs ${name}. Set it here or on the provider.`, {
    path: "transport",
  });
}
