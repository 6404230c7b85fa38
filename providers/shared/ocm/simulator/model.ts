import { randomBytes } from "node:crypto";
import { orNotFound, refuseUnless } from "./errors.js";

export type Json = Record<string, unknown>;

/** How the service behaves. Tests may change any of it between requests. Times are in milliseconds. */
export interface Settings {
  installTime: number;
  uninstallTime: number;
  upgradeTime: number;
  /** When set, installs end in `error` with this message. */
  installError?: string | undefined;
  /** While set, a cluster with STS is `waiting`, as if its operator roles and OIDC provider were not there. */
  missingRoles?: boolean;
  /** Properties that a PATCH silently leaves as they are. */
  fixedProperties: readonly string[];
  /** While set, upgrades stay scheduled, as they do until their `next_run`. */
  holdUpgrades?: boolean;
  /** While set, no compute node of a hosted cluster joins it. */
  holdNodes?: boolean;
  /** When set, upgrades fail with this description. */
  upgradeError?: string | undefined;
  /** The most items on one page, whatever size is asked for. */
  pageCap: number;
  /** No source says whether replies hold the AWS account and keys. */
  echoAwsKeys: boolean;
  /** No source says how a second DELETE of a cluster is answered. */
  refuseSecondDelete: boolean;
}

export interface IdentityProviderRecord {
  /** With its secrets. */
  body: Json;
  users: Map<string, { id: string; username: string; password: string }>;
}

export interface UpgradeRecord {
  body: Json;
  since: number;
  state: "scheduled" | "started" | "failed" | "cancelled";
}

export interface ClusterRecord {
  id: string;
  name: string;
  state: string;
  /** When the present state began. */
  since: number;
  error?: string | undefined;
  versionId: string;
  protected: boolean;
  /** Every other field, secrets included. */
  body: Json;
  pools: Map<string, Json>;
  identityProviders: Map<string, IdentityProviderRecord>;
  groups: Map<string, Set<string>>;
  upgrades: Map<string, UpgradeRecord>;
  agreedGates: Set<string>;
}

export interface Service {
  readonly settings: Settings;
  readonly clusters: Map<string, ClusterRecord>;
  /** Where the OpenID issuers of STS clusters are. */
  readonly oidcUrl: string;
}

export const newId = (): string => randomBytes(16).toString("hex");

export const namePattern = /^[a-z]([-a-z0-9]*[a-z0-9])?$/;

export function clusterOf({ clusters }: Service, id: string): ClusterRecord {
  return orNotFound(clusters.get(id), `Cluster '${id}'`);
}

export function readyClusterOf(service: Service, id: string): ClusterRecord {
  const cluster = clusterOf(service, id);
  refuseUnless(cluster.state === "ready", `Cluster '${id}' is in '${cluster.state}' state, and is not ready`);
  return cluster;
}

export function enterState(cluster: ClusterRecord, state: string): void {
  cluster.state = state;
  cluster.since = Date.now();
}
