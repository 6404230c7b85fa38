import {
  HttpError,
  type Infer,
  type JsonClient,
  path,
  type Reader,
  type RequestOptions,
  shape,
} from "terrasmith/http";
import { type Collection, type KubeObject, type Manifest, type ObjectRef, objectShape } from "./objects.js";

const fieldManager = "terraform-provider-anthos";

/** Every reply has a `kind`, which tells it from a gateway's JSON. */
const kind = shape.string();
const anyReply = shape.object({ kind });
const groupList = shape.object({
  kind,
  groups: shape
    .list(shape.object({ versions: shape.list(shape.object({ groupVersion: shape.string() })).default([]) }))
    .default([]),
});
const resource = shape.object({ kind, name: shape.string(), namespaced: shape.boolean().default(false) });
const resourceList = shape.object({ kind, resources: shape.list(resource).default([]) });

/** Objects of any kind in one Kubernetes cluster. A kind that it does not serve has no objects. */
export class Cluster {
  private groupVersions: string[] = [];
  private readonly resources = new Map<string, Infer<typeof resource>[]>();

  private constructor(
    private readonly client: JsonClient,
    /** For messages: `The cluster at https://10.0.0.1`. */
    private readonly name: string,
    /** The UID of kube-system, which is how the Hub tells clusters apart. */
    readonly uid: string,
  ) {}

  static async open(client: JsonClient, name: string): Promise<Cluster> {
    const summary = `${name} could not read Namespace kube-system.`;
    const namespace = shape.object({ uid: shape.string().at("metadata", "uid") });
    const { uid } = await client.get("/api/v1/namespaces/kube-system", { summary, shape: namespace });
    if (uid === "") throw new Error(`${summary}\nIt has no UID.`);
    return new Cluster(client, name, uid);
  }

  /** Such as "1.34". Managed clusters add a "+", and some builds report no version. */
  async version(): Promise<string | undefined> {
    const version = shape.object({ major: shape.string().optional(), minor: shape.string().optional() });
    const { major, minor } = await this.client.get("/version", this.call("read its version", version));
    return /^\d+\.\d+/.exec(`${major}.${minor}`)?.[0];
  }

  get(ref: ObjectRef): Promise<KubeObject | undefined> {
    return this.read(ref, objectShape);
  }

  /** Like `get`, with a shape that knows the object's kind. */
  async read<T>(ref: ObjectRef, shape: Reader<T>): Promise<T | undefined> {
    const target = await this.pathOf(ref);
    return target === undefined
      ? undefined
      : this.client.find(target, this.call(`read ${labelOf(ref)}`, shape));
  }

  async list<T>(collection: Collection, labelSelector: string, shape: Reader<T>): Promise<T[]> {
    const target = await this.locate(collection);
    if (target === undefined) return [];
    const options = { ...this.call(`list each ${collection.kind}`, shape), query: { labelSelector } };
    const items: T[] = [];
    for await (const item of this.client.items(target, options)) items.push(item);
    return items;
  }

  /** Server-side apply, taking over the fields that others have set. */
  async apply(manifest: Manifest): Promise<KubeObject> {
    const target = await this.pathOf(manifest);
    if (target === undefined) {
      throw new Error(`${this.name} does not serve ${manifest.kind} in ${manifest.apiVersion}.`);
    }
    return this.client.patch(target, Buffer.from(manifest.text), {
      ...this.call(`apply ${labelOf(manifest)}`, objectShape),
      query: { fieldManager, force: true },
      headers: { "content-type": "application/apply-patch+yaml" },
    });
  }

  /** An object that is not there is left so. */
  async patch(ref: ObjectRef, patch: object): Promise<void> {
    const target = await this.pathOf(ref);
    if (target === undefined) return;
    const headers = { "content-type": "application/merge-patch+json" };
    try {
      await this.client.patch(target, patch, { ...this.call(`patch ${labelOf(ref)}`, anyReply), headers });
    } catch (error) {
      if (!(error instanceof HttpError && error.notFound)) throw error;
    }
  }

  async delete(ref: ObjectRef): Promise<void> {
    const target = await this.pathOf(ref);
    if (target !== undefined) await this.client.delete(target, this.call(`delete ${labelOf(ref)}`, anyReply));
  }

  async serves(collection: Collection): Promise<boolean> {
    return (await this.locate(collection)) !== undefined;
  }

  private async pathOf(ref: ObjectRef): Promise<string | undefined> {
    const collection = await this.locate(ref);
    return collection && collection + path`/${ref.name}`;
  }

  /** The collection's path. A miss is not remembered, because a new kind is served a moment late. */
  private async locate({ apiVersion, kind, namespace = "" }: Collection): Promise<string | undefined> {
    const root = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    const find = (): Infer<typeof resource> | undefined =>
      this.resources.get(root)?.find((entry) => entry.kind === kind && !entry.name.includes("/"));
    if (!find() && (await this.hasGroupVersion(apiVersion))) {
      const { resources } = await this.client.get(root, this.call(`describe ${apiVersion}`, resourceList));
      this.resources.set(root, resources);
    }
    const found = find();
    return found && `${root}${found.namespaced ? path`/namespaces/${namespace}` : ""}/${found.name}`;
  }

  /** Asks for the list, since the server's 404 for an unknown group looks like any gateway's. */
  private async hasGroupVersion(apiVersion: string): Promise<boolean> {
    if (apiVersion === "v1" || this.groupVersions.includes(apiVersion)) return true;
    const { groups } = await this.client.get("/apis", this.call("list its APIs", groupList));
    this.groupVersions = groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion));
    return this.groupVersions.includes(apiVersion);
  }

  private call<T>(action: string, shape: Reader<T>): RequestOptions<T> {
    return { summary: `${this.name} could not ${action}.`, shape };
  }
}

const labelOf = ({ kind, name }: ObjectRef): string => `${kind} ${name}`;
