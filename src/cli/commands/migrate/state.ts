/** The parts of a state file that a migration looks at. */
export interface State {
  workspace: string;
  /** As `state pull` gave it. Two pulls of one state may differ in order. */
  text: string;
  /** The same for every version of one state. */
  lineage: string | undefined;
  serial: number | undefined;
  resources: StoredResource[];
}

export interface StoredResource {
  /** With its module, and without an instance key. */
  address: string;
  mode: "managed" | "data";
  type: string;
  /** In full, and without an alias. */
  provider: string;
  /** The highest schema version among its instances. */
  version: number;
}

interface ResourceJson extends Pick<StoredResource, "mode" | "type" | "provider"> {
  module?: string;
  name: string;
  instances?: { schema_version?: number; provider?: string }[];
}

interface StateJson extends Partial<Pick<State, "lineage" | "serial">> {
  resources?: ResourceJson[];
}

export function readState(workspace: string, text: string): State {
  const { lineage, serial, resources = [] }: StateJson = text.trim() ? JSON.parse(text) : {};
  return {
    workspace,
    text,
    lineage,
    serial,
    resources: resources.map(({ module, mode, type, name, provider, instances = [] }) => ({
      address: [module, mode === "data" && mode, type, name].filter(Boolean).join("."),
      mode,
      type,
      // OpenTofu names the provider on each instance if its configuration has `for_each`.
      provider: /provider\["([^"]+)"\]/.exec(provider ?? instances[0]?.provider)?.[1] ?? "",
      version: instances.reduce((highest, { schema_version = 0 }) => Math.max(highest, schema_version), 0),
    })),
  };
}

export function providersIn({ resources }: State): string[] {
  return [...new Set(resources.map(({ provider }) => provider))];
}
