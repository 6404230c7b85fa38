import { path, type Reader, shape } from "terrasmith/http";
import { removeWithCluster } from "../../shared/ocm/api/clusters.js";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { list } from "../../shared/ocm/api/requests.js";

/** What finds an object inside a cluster. */
export interface ChildId {
  readonly cluster: string;
  readonly id: string;
}

/** The objects of one kind inside a cluster, such as its node pools. */
export class Collection<T extends { readonly id: string }> {
  /** `name` is the path below the cluster's. */
  constructor(
    private readonly kind: string,
    private readonly name: string,
    private readonly item: Reader<T>,
  ) {}

  list(context: RequestContext, cluster: string): Promise<T[]> {
    return list(context, this.#path(cluster), this.item);
  }

  find({ client }: RequestContext, child: ChildId): Promise<T | undefined> {
    return client.find(this.pathOf(child), { shape: this.item });
  }

  get({ client }: RequestContext, child: ChildId): Promise<T> {
    return client.get(this.pathOf(child), { shape: this.item });
  }

  /** After a lost reply, an object that has all that was sent is the one that was made. */
  add(context: RequestContext, cluster: string, fields: object): Promise<T> {
    const findCreated = async (): Promise<T | undefined> => {
      const all = await list(context, this.#path(cluster), shape.unknown());
      const [found, another] = all.filter((json) => includes(json, fields));
      return found && !another ? this.item.read(found) : undefined;
    };
    const body = { kind: this.kind, ...fields };
    return context.client.post(this.#path(cluster), body, { shape: this.item, findCreated });
  }

  /** The service replaces each member whole, and keeps those that are left out. */
  patch({ client }: RequestContext, child: ChildId, fields: object): Promise<T> {
    return client.patch(this.pathOf(child), { kind: this.kind, ...fields }, { shape: this.item });
  }

  remove(context: RequestContext, child: ChildId): Promise<void> {
    return removeWithCluster(context, child.cluster, this.pathOf(child));
  }

  pathOf({ cluster, id }: ChildId): string {
    return this.#path(cluster) + path`/${id}`;
  }

  #path(cluster: string): string {
    return `${path`/clusters/${cluster}`}/${this.name}`;
  }
}

/** Whether a reply has all of a request. The service adds to it, and leaves out what is empty. */
function includes(reply: unknown, sent: unknown): boolean {
  if (!(sent instanceof Object)) return sent === undefined || reply === sent || (!reply && !sent);
  const members = new Map(Object.entries(reply ?? {}));
  return Object.entries(sent).every(([key, part]) => key === "kind" || includes(members.get(key), part));
}
