/** The parts of a state file that a migration looks at. */
export interface State {
  workspace: string;
  /** As `state pull` gave it. */
  text: string;
  /** The same for every version of one state. */
  lineage: string | undefined;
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

export function readState(workspace: string, text: string): State {
  const { lineage, resources = [] }: { lineage?: string; resources?: ResourceJson[] } = text.trim()
    ? JSON.parse(text)
    : {};
  return {
    workspace,
    text,
    lineage,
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
