// Reads the output of `show -json`, which unlike the state file has dynamic values unwrapped.

export type Attributes = Record<string, unknown>;

interface Module {
  resources?: { address: string; deposed_key?: string; values: Attributes }[];
  child_modules?: Module[];
}

function instances(module: Module = {}): [string, Attributes][] {
  const current = (module.resources ?? []).filter((resource) => !resource.deposed_key);
  return [
    ...current.map(({ address, values }): [string, Attributes] => [address, values]),
    ...(module.child_modules ?? []).flatMap(instances),
  ];
}

/** The attributes of each current instance, by address. */
export function readInstances(shown: string): Map<string, Attributes> {
  const { values }: { values?: { root_module: Module } } = JSON.parse(shown);
  return new Map(instances(values?.root_module));
}
