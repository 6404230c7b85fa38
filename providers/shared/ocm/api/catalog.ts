import { type Infer, path, shape } from "terrasmith/http";
import type { RequestContext } from "./connection.js";
import { list, type Query } from "./requests.js";
import { id, idOnly, text } from "./shapes.js";

export interface CloudProvider {
  id: string;
  name: string;
  display_name: string;
}

/** The search for the versions that a new cluster can have. */
export const installable = "enabled = 't'";

export interface MachineType {
  id: string;
  name: string;
  cloud_provider: string;
  cpu: number;
  /** In bytes. */
  ram: number;
}

export function listCloudProviders(context: RequestContext, query: Query): Promise<CloudProvider[]> {
  return list(context, "/cloud_providers", shape.object({ id, name: text, display_name: text }), query);
}

const offeredVersion = shape.object({
  id,
  name: text.at("raw_id"),
  available_channels: shape.list(shape.string()).default([]),
});

export function listVersions(context: RequestContext, query: Query): Promise<Infer<typeof offeredVersion>[]> {
  return list(context, "/versions", offeredVersion, query);
}

export function listProducts(context: RequestContext): Promise<string[]> {
  return list(context, "/products", idOnly);
}

export function listRegions(context: RequestContext, cloud: string): Promise<string[]> {
  return list(context, path`/cloud_providers/${cloud}/regions`, idOnly);
}

/** The releases that a version can be upgraded to, or `undefined` if there is no such version. */
export async function getAvailableUpgrades(
  { client }: RequestContext,
  id: string,
): Promise<string[] | undefined> {
  const version = shape.object({ available_upgrades: shape.list(shape.string()).default([]) });
  return (await client.find(path`/versions/${id}`, { shape: version }))?.available_upgrades;
}

const quantity = shape.object({ value: shape.number().optional(), unit: text }).optional();
const machineType = shape.object({
  id,
  name: text,
  cloud_provider: text.at("cloud_provider", "id"),
  cpu: quantity,
  memory: quantity,
});

export async function listMachineTypes(context: RequestContext): Promise<MachineType[]> {
  return (await list(context, "/machine_types", machineType)).map((type) => ({
    id: type.id,
    name: type.name,
    cloud_provider: type.cloud_provider,
    cpu: amount(type, "cpu", (unit) => (unit === "vcpu" ? 1 : undefined)),
    ram: amount(type, "memory", bytesIn),
  }));
}

function amount(
  type: Infer<typeof machineType>,
  field: "cpu" | "memory",
  factorOf: (unit: string) => number | undefined,
): number {
  const { value, unit = "" } = type[field] ?? {};
  if (value === undefined) return 0;
  const factor = factorOf(unit.toLowerCase());
  if (!factor) throw new Error(`Machine type ${type.id} gives its ${field} in an unknown unit, "${unit}".`);
  return Math.round(value * factor);
}

function bytesIn(unit: string): number | undefined {
  const [isBytes, prefix, binary] = /^(?:([kmgtp])(i?))?b$/.exec(unit) ?? [];
  if (!isBytes) return undefined;
  return prefix ? (binary ? 1024 : 1000) ** ("kmgtp".indexOf(prefix) + 1) : 1;
}
