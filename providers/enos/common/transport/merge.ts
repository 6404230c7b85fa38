import { ProviderError, parseDuration } from "terrasmith";
import type { Transport } from "./schema.js";

const kinds = ["ssh", "kubernetes", "nomad"] as const;

export type Kind = (typeof kinds)[number];
export type SettingsOf = { [K in Kind]: NonNullable<Transport[K]> };

/** One kind of transport, with its settings. */
export type Merged<Of extends Kind = Kind> = {
  [K in Of]: { readonly kind: K; readonly settings: SettingsOf[K] };
}[Of];

/** Lays a resource's transport over the provider's settings of the same kind. */
export function merge(defaults: Transport = {}, own: Transport = {}): Merged {
  const merged: { [K in Kind]: Merged<K> } = {
    ssh: { kind: "ssh", settings: { ...defaults.ssh, ...own.ssh } },
    kubernetes: { kind: "kubernetes", settings: { ...defaults.kubernetes, ...own.kubernetes } },
    nomad: { kind: "nomad", settings: { ...defaults.nomad, ...own.nomad } },
  };
  return merged[kinds.find((name) => own[name]) ?? onlyKind(defaults)];
}

function onlyKind(defaults: Transport): Kind {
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
  kind: Kind,
  settings: Partial<Record<NoInfer<Name>, string>>,
  name: Name,
): string {
  const value = settings[name];
  if (value) return value;
  throw new ProviderError(`The ${kind} transport needs ${name}. Set it here or on the provider.`, {
    path: "transport",
  });
}
