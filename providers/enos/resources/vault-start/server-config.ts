import type { Config } from "terrasmith";
import { type Attributes, attributes, block, isAttributes, optionalBlock } from "../../api/service/hcl.js";
import type { serverConfig } from "./schema.js";
import { sealVariables } from "./seal-variables.js";

export type ServerConfig = Config<typeof serverConfig>;

interface Seal {
  readonly type: string;
  readonly parameters: Attributes;
}

export const defaultRaftPath = "/opt/raft/data";

/** `vault.hcl`, and the variables that go with it. */
export function renderConfig(
  config: ServerConfig,
  prefersVariables: boolean,
): { hcl: string; variables: Record<string, string> } {
  const { listener, storage } = config;
  const plain = {
    api_addr: config.api_addr,
    cluster_addr: config.cluster_addr || undefined,
    log_level: config.log_level || undefined,
    ui: config.ui,
  };
  const variables: Record<string, string> = {};
  for (const [name, value] of Object.entries(plain)) {
    if (prefersVariables && value !== undefined) variables[`VAULT_${name.toUpperCase()}`] = String(value);
  }

  const isMultiseal = Object.keys(config.seals ?? {}).length > 1;
  const sealStanzas = sealsOf(config).flatMap(({ type, parameters }) => {
    const asVariables = prefersVariables && !isMultiseal && sealVariables(type, parameters);
    Object.assign(variables, asVariables);
    return asVariables ? [] : block("seal", type, attributes(parameters));
  });

  const lines = [
    ...attributes({
      ...(!prefersVariables && plain),
      enable_multiseal: isMultiseal || undefined,
      // With Raft, Vault 1.20 and later do not start until this is set. VAULT_DISABLE_MLOCK overrules it.
      disable_mlock: storage?.type === "raft" ? false : undefined,
    }),
    ...(listener?.type ? block("listener", listener.type, listenerLines(listener)) : []),
    ...sealStanzas,
    ...(storage?.type ? block("storage", storage.type, storageLines(config)) : []),
    ...optionalBlock("telemetry", config.telemetry),
  ];
  return { hcl: `${lines.join("\n")}\n`, variables };
}

/** The automatic seals. One whose attributes are null is left out, as in the origin: to write it would change the seal. */
export function sealsOf({ seal, seals }: ServerConfig): Seal[] {
  const ranked = (["primary", "secondary", "tertiary"] as const).map((name, index) => ({
    ...seals?.[name],
    defaults: { name, priority: String(index + 1) },
  }));
  return [{ ...seal, defaults: {} }, ...ranked].flatMap(({ type, attributes, defaults }) =>
    type && type !== "shamir" && type !== "none" && isAttributes(attributes)
      ? { type, parameters: { ...defaults, ...withoutNulls(attributes) } }
      : [],
  );
}

/** Where Raft keeps its data, if that is the storage. */
export function raftPath({ storage }: ServerConfig): string | undefined {
  return storage?.type === "raft"
    ? String(withoutNulls(storage.attributes).path ?? defaultRaftPath)
    : undefined;
}

function listenerLines(listener: NonNullable<ServerConfig["listener"]>): string[] {
  const stanzas = ["telemetry", "profiling", "inflight_requests_logging", "custom_response_headers"] as const;
  return [
    ...attributes(withoutNulls(listener.attributes)),
    ...stanzas.flatMap((name) => optionalBlock(name, listener[name])),
  ];
}

function storageLines(config: ServerConfig): string[] {
  const { storage, cluster_name } = config;
  const [parameters, path] = [withoutNulls(storage?.attributes), raftPath(config)];
  if (path === undefined) return attributes(parameters);
  const byTag = cluster_name && {
    auto_join: `provider=aws tag_key=Type tag_value=${cluster_name}`,
    auto_join_scheme: "http",
  };
  const joins = [storage?.retry_join ?? byTag].flat();
  return [
    ...attributes({ ...parameters, path }),
    ...joins.flatMap((join) => optionalBlock("retry_join", join)),
  ];
}

function withoutNulls(value: unknown): Attributes {
  return Object.fromEntries(
    Object.entries(isAttributes(value) ? value : {}).filter(([, part]) => part !== undefined),
  );
}

/** The credentials among the free-form parameters, which are not marked sensitive. Vault may quote them in an error. */
export function secretsIn(value: unknown, name = ""): string[] {
  if (typeof value === "object" && value)
    return Object.entries(value).flatMap(([key, part]) => secretsIn(part, key));
  const isSecret =
    /token$|secret|password|^pin$|connection_url|(access|account|client)_?key$|^auto_join$/i.test(name);
  return isSecret && value !== undefined ? [String(value)] : [];
}
