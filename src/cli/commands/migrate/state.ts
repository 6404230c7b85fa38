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
  instances?: InstanceJson[];
}

interface InstanceJson {
  index_key?: string | number;
  deposed?: string;
  schema_version?: number;
  provider?: string;
  attributes?: Record<string, unknown>;
  /** Paths, each a list of steps. */
  sensitive_attributes?: { value?: unknown }[][];
  /** In base64. */
  private?: string;
}

/** One instance in a parsed state file, through which that can be changed. */
export interface StoredInstance {
  /** With its instance key, as a plan spells it. */
  address: string;
  provider: string;
  resource: ResourceJson;
  instance: InstanceJson;
}

export interface StateJson extends Partial<Pick<State, "lineage" | "serial">> {
  resources?: ResourceJson[];
}

export function readState(workspace: string, text: string): State {
  const { lineage, serial, resources = [] }: StateJson = text.trim() ? JSON.parse(text) : {};
  return {
    workspace,
    text,
    lineage,
    serial,
    resources: resources.map((resource) => ({
      address: addressOf(resource),
      mode: resource.mode,
      type: resource.type,
      provider: providerOf(resource),
      version: (resource.instances ?? []).reduce(
        (highest, { schema_version = 0 }) => Math.max(highest, schema_version),
        0,
      ),
    })),
  };
}

function addressOf({ module, mode, type, name }: ResourceJson): string {
  return [module, mode === "data" && mode, type, name].filter(Boolean).join(".");
}

function providerOf({ provider, instances = [] }: ResourceJson): string {
  // OpenTofu names the provider on each instance if its configuration has `for_each`.
  return /provider\["([^"]+)"\]/.exec(provider ?? instances[0]?.provider)?.[1] ?? "";
}

export function instancesOf({ resources = [] }: StateJson): StoredInstance[] {
  return resources.flatMap((resource) =>
    (resource.instances ?? []).map((instance) => {
      const key = instance.index_key === undefined ? "" : `[${JSON.stringify(instance.index_key)}]`;
      return { address: addressOf(resource) + key, provider: providerOf(resource), resource, instance };
    }),
  );
}

export function providersIn({ resources }: State): string[] {
  return [...new Set(resources.map(({ provider }) => provider))];
}
