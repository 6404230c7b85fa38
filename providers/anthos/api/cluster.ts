import { at, listAt, stringAt } from "../../shared/http/json.js";
import { unlessNotFound } from "./errors.js";
import type { Collection, Manifest, ObjectRef } from "./objects.js";
import { type Call, type CallContext, type Service, send } from "./service.js";

const fieldManager = "terraform-provider-anthos";
const hasKind = (body: unknown): boolean => stringAt(body, "kind") !== undefined;

/** Objects of any kind in one Kubernetes cluster. A kind that it does not serve has no objects. */
export class Cluster {
  private groupVersions: unknown[] = [];
  private readonly resources = new Map<string, unknown[]>();

  private constructor(
    private readonly service: Service,
    private readonly context: CallContext,
    /** The UID of kube-system, which is how the Hub tells clusters apart. */
    readonly uid: string,
  ) {}

  static async open(service: Service, context: CallContext): Promise<Cluster> {
    const uidOf = (body: unknown): string => stringAt(body, "metadata", "uid") ?? "";
    const call = { action: "read Namespace kube-system", path: "/api/v1/namespaces/kube-system" };
    const namespace = await send(service, { ...call, expect: (body) => uidOf(body) !== "" }, context);
    return new Cluster(service, context, uidOf(namespace));
  }

  /** Such as "1.34". Managed clusters add a "+", and some builds report no version. */
  async version(): Promise<string | undefined> {
    const body = await send(this.service, { action: "read its version", path: "/version" }, this.context);
    return /^\d+\.\d+/.exec(`${stringAt(body, "major")}.${stringAt(body, "minor")}`)?.[0];
  }

  get(ref: ObjectRef): Promise<unknown> {
    return this.ifPresent(ref, { action: "read" });
  }

  async list(collection: Collection, labelSelector: string): Promise<unknown[]> {
    const path = await this.locate(collection);
    if (path === undefined) return [];
    return listAt(
      await this.send({ action: `list each ${collection.kind}`, path, query: { labelSelector } }),
      "items",
    );
  }

  /** Server-side apply, taking over the fields that others have set. */
  async apply(manifest: Manifest): Promise<unknown> {
    const path = await this.locate(manifest);
    if (path === undefined) {
      throw new Error(`${this.service.name} does not serve ${manifest.kind} in ${manifest.apiVersion}.`);
    }
    return this.send({
      action: `apply ${manifest.kind} ${manifest.name}`,
      method: "PATCH",
      path: `${path}/${encodeURIComponent(manifest.name)}`,
      query: { fieldManager, force: "true" },
      contentType: "application/apply-patch+yaml",
      body: manifest.text,
    });
  }

  async patch(ref: ObjectRef, patch: object): Promise<void> {
    const contentType = "application/merge-patch+json";
    await this.ifPresent(ref, { action: "patch", method: "PATCH", contentType, body: JSON.stringify(patch) });
  }

  async delete(ref: ObjectRef): Promise<void> {
    await this.ifPresent(ref, { action: "delete", method: "DELETE" });
  }

  async serves(collection: Collection): Promise<boolean> {
    return (await this.locate(collection)) !== undefined;
  }

  private async ifPresent(ref: ObjectRef, call: Omit<Call, "path">): Promise<unknown> {
    const collection = await this.locate(ref);
    if (collection === undefined) return undefined;
    const path = `${collection}/${encodeURIComponent(ref.name)}`;
    return unlessNotFound(this.send({ ...call, action: `${call.action} ${ref.kind} ${ref.name}`, path }));
  }

  /** The collection's path. A miss is not remembered, because a new kind is served a moment late. */
  private async locate({ apiVersion, kind, namespace = "" }: Collection): Promise<string | undefined> {
    const root = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    const find = (): unknown =>
      this.resources
        .get(root)
        ?.find((entry) => at(entry, "kind") === kind && !stringAt(entry, "name")?.includes("/"));
    if (!find() && (await this.hasGroupVersion(apiVersion))) {
      this.resources.set(
        root,
        listAt(await this.send({ action: `describe ${apiVersion}`, path: root }), "resources"),
      );
    }
    const plural = stringAt(find(), "name");
    if (plural === undefined) return undefined;
    return at(find(), "namespaced")
      ? `${root}/namespaces/${encodeURIComponent(namespace)}/${plural}`
      : `${root}/${plural}`;
  }

  /** Asks for the list, since the server's 404 for an unknown group looks like any gateway's. */
  private async hasGroupVersion(apiVersion: string): Promise<boolean> {
    if (apiVersion === "v1" || this.groupVersions.includes(apiVersion)) return true;
    const groups = listAt(await this.send({ action: "list its APIs", path: "/apis" }), "groups");
    this.groupVersions = groups
      .flatMap((group) => listAt(group, "versions"))
      .map((one) => at(one, "groupVersion"));
    return this.groupVersions.includes(apiVersion);
  }

  private send(call: Call): Promise<unknown> {
    return send(this.service, { ...call, expect: hasKind }, this.context);
  }
}
