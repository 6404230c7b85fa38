// What happens alike to both kinds of machine pool: adoption, edits, replacement and deletion.
import { isDeepStrictEqual } from "node:util";
import { type Context, messageOf, ProviderError } from "terrasmith";
import { HttpError, shape } from "terrasmith/http";
import type { Cluster, ReplicaRange } from "../../../shared/ocm/api/cluster-model.js";
import { getCluster } from "../../../shared/ocm/api/clusters.js";
import type { Connection, RequestContext } from "../../../shared/ocm/api/connection.js";
import { childTimeouts, clusterForReplacement } from "../../../shared/ocm/common/child.js";
import {
  assertMachineType,
  cannotReplace,
  Replacements,
  withClient,
} from "../../../shared/ocm/common/replacements.js";
import type { HandlerContext } from "../../../shared/ocm/common/waits.js";
import type { ChildId, Collection } from "../../api/collection.js";
import { type Pool, taintList } from "../../api/pools.js";
import { addChild } from "../children.js";

interface Named {
  readonly cluster: string;
  readonly name?: string | undefined;
}

/** What a configuration asks of either kind. */
export interface Wanted {
  readonly replicas?: number | undefined;
  readonly autoscaling?: ReplicaRange | undefined;
  readonly labels?: Pool["labels"] | undefined;
  readonly taints?: Pool["taints"] | undefined;
}

interface Planning extends Context {
  client(): Promise<Connection | undefined>;
  readonly config: { readonly cluster: unknown; readonly name: unknown };
  readonly state: Named | undefined;
  readonly replacing: boolean;
}

const cannotReturn = (name: string): string =>
  `OCM makes the default pool "${name}" with its cluster, and cannot make it again.`;

/** One kind of pool. */
export class Pools<T extends Pool> {
  readonly #replacements = new Replacements<Named, "cluster" | "name">(["cluster", "name"]);

  constructor(
    readonly api: Collection<T>,
    /** The names of the pools that OCM makes with a cluster. */
    readonly defaults: RegExp,
    /** Whether the cluster's workloads could not run without this pool. */
    private readonly isLast: (pools: readonly T[], id: string) => boolean,
  ) {}

  /** The options that both resources declare alike. */
  get basics() {
    return {
      subcategory: "Nodes",
      identity: ["cluster", "id"] as const,
      timeouts: { ...childTimeouts, update: "10m" },
      // OCM judges a change to one pool by the others, since one must stay able to run workloads.
      lock: ({ cluster }: Named) => cluster,
      claim: ({ cluster, name }: Named) => `pool ${cluster}/${name}`,
      planDestroy: ({
        state,
        refuseRecreation,
      }: {
        state: ChildId;
        refuseRecreation(reason: string): void;
      }) => {
        if (this.defaults.test(state.id)) refuseRecreation(cannotReturn(state.id));
      },
      delete: (context: HandlerContext & { state: ChildId & { ignore_deletion_error?: boolean } }) =>
        this.#delete(context, context.state),
    };
  }

  /** Gives the pool with its cluster, or nothing if either is gone. */
  async find(context: RequestContext, child: ChildId): Promise<{ pool: T; cluster: Cluster } | undefined> {
    const cluster = await getCluster(context, child.cluster);
    const pool = cluster && (await this.api.find(context, child));
    return pool && { pool, cluster };
  }

  /** The same, where it must be there. */
  async require(context: RequestContext, child: ChildId): Promise<{ pool: T; cluster: Cluster }> {
    const found = await this.find(context, child);
    if (found) return found;
    const advice = this.defaults.test(child.id) ? ` ${cannotReturn(child.id)} Choose another name.` : "";
    throw new Error(`Cluster ${child.cluster} has no machine pool "${child.id}".${advice}`);
  }

  /** The same in a refresh, which notes the pool in case this run replaces it. */
  async refresh(context: RequestContext, state: ChildId): Promise<{ pool: T; cluster: Cluster } | undefined> {
    const found = await this.find(context, state);
    if (found) this.#replacements.note(context, { cluster: state.cluster, name: state.id });
    return found;
  }

  add(context: HandlerContext, { cluster, id }: ChildId, fields: object): Promise<T> {
    const what = `Machine pool "${id}"`;
    return addChild(context, this.api, {
      what,
      cluster,
      fields: { id, ...fields },
      isRival: (pool) => pool.id === id,
    });
  }

  /** Sends what differs from the pool as it is now. `always` goes with any PATCH, and has the size. */
  async edit(
    context: RequestContext,
    cluster: string,
    pool: T,
    wanted: Wanted,
    always: object,
    more = {},
  ): Promise<T> {
    const { replicas, autoscaling, labels = {}, taints = [] } = wanted;
    const changes = {
      labels: ifDifferent(pool.labels, labels),
      taints: ifDifferent(pool.taints, taints) && taintList.write(taints),
      ...more,
    };
    const isResized = autoscaling
      ? !isDeepStrictEqual(pool.autoscaling, autoscaling)
      : pool.autoscaling !== undefined || pool.replicas !== replicas;
    if (!isResized && Object.values(changes).every((change) => change === undefined)) return pool;
    return this.api.patch(context, { cluster, id: pool.id }, { id: pool.id, ...always, ...changes });
  }

  /**
   * Refuses a replacement, as after a taint, whose new pool OCM would not make or whose old one it would not delete.
   * Gives the cluster if there is such a replacement, for further checks.
   */
  async checkReplacement(
    context: Planning,
    machineType: { path: string; id: unknown },
  ): Promise<Cluster | undefined> {
    const service = await withClient(context);
    const old = service && this.#replacements.replacedBy(service, context);
    if (!service || !old?.name) return undefined;
    if (this.defaults.test(old.name)) throw cannotReplace("name", cannotReturn(old.name));
    const cluster = await clusterForReplacement(service, old.cluster);
    await assertMachineType(service, machineType.path, machineType.id, cluster?.cloud_provider);
    if (this.isLast(await this.api.list(service, old.cluster), old.name)) {
      throw new ProviderError(`${keeps(old.name)} Add another pool before you replace it.`);
    }
    return cluster;
  }

  /** The last pool goes only with its cluster. An error would stop Terraform from ever destroying that. */
  async #delete(
    context: HandlerContext,
    state: ChildId & { ignore_deletion_error?: boolean },
  ): Promise<void> {
    const { cluster, id } = state;
    const leave = (cause: string): void =>
      context.warn(
        `Machine pool "${id}" left the state, but was not deleted.\n${cause} ` +
          `It goes with the cluster. To manage it again, import "${cluster},${id}".`,
      );
    try {
      await this.api.remove(context, state);
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      if (state.ignore_deletion_error) return leave(messageOf(error));
      const isRefusal = error.status === 400 || error.status === 409;
      if (!isRefusal || !this.isLast(await this.api.list(context, cluster), id)) throw error;
      leave(keeps(id));
    }
  }
}

const keeps = (id: string): string =>
  `OCM keeps pool "${id}" while no other can run the cluster's workloads.`;

/** The wanted value, unless it is there already. */
export function ifDifferent<V>(now: V, wanted: V): V | undefined {
  return isDeepStrictEqual(structuredClone(now), structuredClone(wanted)) ? undefined : wanted;
}

/** Refuses to take over a default pool that differs from the configuration in what cannot be changed. */
export function assertAdoptable(name: string, configured: object, found: object, ...parent: string[]): void {
  const values = new Map(Object.entries(found));
  for (const [attribute, wanted] of Object.entries(configured)) {
    const actual = values.get(attribute);
    if (wanted === undefined || wanted === "" || isSame(wanted, actual)) continue;
    const path = [...parent, attribute];
    throw new ProviderError(
      `${path.join(".")} of the default pool "${name}" is ${JSON.stringify(actual ?? null)}, and cannot be changed.\n` +
        "Configure that value, or add a pool under another name.",
      { path },
    );
  }
}

/** A list may be in any order, and the service adds to a map of tags. */
function isSame(wanted: unknown, actual: unknown): boolean {
  if (Array.isArray(wanted)) return isDeepStrictEqual(new Set(wanted), new Set([actual ?? []].flat()));
  if (!(wanted instanceof Object)) return (wanted || undefined) === (actual || undefined);
  const tags = shape.map(shape.string()).default({}).read(actual);
  return Object.entries(wanted).every(([key, value]) => tags[key] === value);
}
