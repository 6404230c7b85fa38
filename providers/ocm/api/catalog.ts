import { numberAt, stringAt, stringsAt } from "../../shared/http/json.js";
import type { Query, RequestContext } from "./connection.js";
import { get, idOf, list, path } from "./requests.js";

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

export async function listCloudProviders(context: RequestContext, query: Query): Promise<CloudProvider[]> {
  return (await list(context, "/cloud_providers", query)).map((item) => ({
    id: idOf(item),
    name: stringAt(item, "name") ?? "",
    display_name: stringAt(item, "display_name") ?? "",
  }));
}

export async function listVersions(
  context: RequestContext,
  query: Query,
): Promise<{ id: string; name: string }[]> {
  return (await list(context, "/versions", query)).map((item) => ({
    id: idOf(item),
    name: stringAt(item, "raw_id") ?? "",
  }));
}

export async function listProducts(context: RequestContext): Promise<string[]> {
  return (await list(context, "/products")).map(idOf);
}

export async function listRegions(context: RequestContext, cloud: string): Promise<string[]> {
  return (await list(context, path`/cloud_providers/${cloud}/regions`)).map(idOf);
}

/** The releases that a version can be upgraded to, or `undefined` if there is no such version. */
export async function getAvailableUpgrades(
  context: RequestContext,
  id: string,
): Promise<string[] | undefined> {
  const version = await get(context, path`/versions/${id}`);
  return version === undefined ? undefined : stringsAt(version, "available_upgrades");
}

export async function listMachineTypes(context: RequestContext): Promise<MachineType[]> {
  return (await list(context, "/machine_types")).map((item) => ({
    id: idOf(item),
    name: stringAt(item, "name") ?? "",
    cloud_provider: stringAt(item, "cloud_provider", "id") ?? "",
    cpu: quantity(item, "cpu", (unit) => (unit === "vcpu" ? 1 : undefined)),
    ram: quantity(item, "memory", bytesIn),
  }));
}

function quantity(item: unknown, field: string, factorOf: (unit: string) => number | undefined): number {
  const value = numberAt(item, field, "value");
  if (value === undefined) return 0;
  const unit = stringAt(item, field, "unit") ?? "";
  const factor = factorOf(unit.toLowerCase());
  if (!factor) {
    throw new Error(`Machine type ${idOf(item)} gives its ${field} in an unknown unit, "${unit}".`);
  }
  return Math.round(value * factor);
}

function bytesIn(unit: string): number | undefined {
  const [isBytes, prefix, binary] = /^(?:([kmgtp])(i?))?b$/.exec(unit) ?? [];
  if (!isBytes) return undefined;
  return prefix ? (binary ? 1024 : 1000) ** ("kmgtp".indexOf(prefix) + 1) : 1;
}
