import { randomUUID } from "node:crypto";
import { type JsonClient, path, type Query, type Reader, type RequestOptions } from "terrasmith/http";
import { stringify } from "yaml";
import {
  agentManifestShape,
  exclusivityManifestShape,
  exclusivityShape,
  type Membership,
  membershipShape,
  type Operation,
  operationShape,
} from "./hub-replies.js";
import { parseManifest } from "./manifest.js";
import { anyObject, type KubeObject, type Manifest } from "./objects.js";

export type { Membership, Operation };

export interface MembershipName {
  readonly project: string;
  readonly id: string;
}

export type Labels = Readonly<Record<string, string | undefined>>;

export interface AgentOptions {
  readonly namespace: string;
  readonly proxy: string;
  readonly version: string;
  readonly isUpgrade: boolean;
  readonly registry: string;
  readonly imagePullSecret: string;
}

const alreadyExists = 6;
const base64 = (text: string): string => Buffer.from(text).toString("base64");

/** The GKE Hub's calls on one membership. v1 lacks the two about exclusivity, so gcloud too uses v1alpha. */
export class Hub {
  /** For messages: `membership prod of project acme`. */
  readonly label: string;
  private readonly collection: string;
  private readonly path: string;

  constructor(
    private readonly client: JsonClient,
    private readonly name: MembershipName,
  ) {
    this.label = `membership ${name.id} of project ${name.project}`;
    this.collection = path`projects/${name.project}/locations/global/memberships`;
    this.path = this.collection + path`/${name.id}`;
  }

  get(): Promise<Membership | undefined> {
    return this.client.find(`/v1/${this.path}`, this.call("read", membershipShape));
  }

  /** The Hub picks the API version of the cluster's CRD by `k8sVersion`. */
  create(externalId: string, k8sVersion: string | undefined, labels: Labels): Promise<Operation> {
    const query = { membershipId: this.name.id, requestId: randomUUID() };
    const endpoint = k8sVersion && { kubernetesResource: { resourceOptions: { k8sVersion } } };
    // The Hub ignores a repeat of a request's ID.
    const options = { ...this.call("create", operationShape, query), idempotent: true };
    return this.client.post(`/v1/${this.collection}`, { externalId, endpoint, labels }, options);
  }

  /** Replaces all of the labels. */
  setLabels(labels: Labels): Promise<Operation> {
    const query = { updateMask: "labels", requestId: randomUUID() };
    return this.client.patch(`/v1/${this.path}`, { labels }, this.call("label", operationShape, query));
  }

  /** Without `force`, the Hub refuses to delete a membership that has subresources. */
  delete(force: boolean): Promise<Operation | undefined> {
    const query = { requestId: randomUUID(), force };
    return this.client.delete(`/v1/${this.path}`, this.call("delete", operationShape, query));
  }

  poll({ name }: Operation): Promise<Operation> {
    return this.client.get(`/v1/${name}`, this.call("read the operation on", operationShape));
  }

  async agentManifest(options: AgentOptions): Promise<Manifest[]> {
    const { namespace, version, isUpgrade, registry } = options;
    const secrets = { proxy: base64(options.proxy), imagePullSecretContent: base64(options.imagePullSecret) };
    const query = { namespace, version, isUpgrade, registry, ...secrets };
    const texts = await this.client.get(
      `/v1/${this.path}:generateConnectManifest`,
      this.call("generate the Connect Agent's manifest for", agentManifestShape, query),
    );
    return texts.flatMap((text) => parseManifest(text, namespace) ?? []);
  }

  /** Whether a cluster's Membership object names another membership than this one. */
  async isOwnedElsewhere(object: KubeObject): Promise<boolean> {
    const query = { intendedMembership: this.name.id, crManifest: liveYaml(object) };
    const { status } = await this.client.get(
      `/v1alpha/${this.collection}:validateExclusivity`,
      this.call("check the exclusivity of", exclusivityShape, query),
    );
    if (!status?.code) return false;
    if (status.code === alreadyExists) return true;
    throw new Error(`The GKE Hub could not check the exclusivity of ${this.label}: ${status.message}`);
  }

  /** What to apply, given the cluster's present definition and object. */
  async exclusivityManifest(definition?: KubeObject, object?: KubeObject): Promise<Manifest[]> {
    const query = { crdManifest: liveYaml(definition), crManifest: liveYaml(object) };
    const { crdManifest, crManifest } = await this.client.get(
      `/v1alpha/${this.path}:generateExclusivityManifest`,
      this.call("generate the exclusivity manifest for", exclusivityManifestShape, query),
    );
    return [crdManifest, crManifest].flatMap((text) => parseManifest(text) ?? []);
  }

  /** A parameter that is empty or false is left out. */
  private call<T>(action: string, shape: Reader<T>, parameters: Query = {}): RequestOptions<T> {
    const query = Object.fromEntries(Object.entries(parameters).filter(([, value]) => value));
    return { summary: `The GKE Hub could not ${action} ${this.label}.`, shape, query };
  }
}

/** It travels in a URL, so the server's bookkeeping is left out. */
function liveYaml(object: KubeObject | undefined): string | undefined {
  if (object === undefined) return undefined;
  const metadata = { ...anyObject.read(object.json.metadata), managedFields: undefined };
  return stringify({ ...object.json, metadata, status: undefined }, { version: "1.1" });
}
