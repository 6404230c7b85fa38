import { randomUUID } from "node:crypto";
import { stringify } from "yaml";
import { at, listAt, numberAt, recordAt, stringAt, stringMapAt } from "../../shared/http/json.js";
import { unlessNotFound } from "./errors.js";
import { parseManifest } from "./manifest.js";
import type { Manifest } from "./objects.js";
import { type Call, type CallContext, type Service, send } from "./service.js";

export interface MembershipName {
  readonly project: string;
  readonly id: string;
}

export interface Membership {
  /** The UID of the cluster's kube-system namespace. Some tools leave it unset. */
  readonly externalId: string | undefined;
  readonly state: string | undefined;
  readonly labels: Labels;
}

export type Labels = Readonly<Record<string, string | undefined>>;

/** The Hub's handle on a change that goes on after its request. */
export interface Operation {
  readonly name: string;
  readonly done: boolean;
  /** `code` is a gRPC status code. */
  readonly error: { readonly code: number | undefined; readonly message: string } | undefined;
}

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
const hasName = (body: unknown): boolean => stringAt(body, "name") !== undefined;

/** The GKE Hub's calls on one membership. v1 lacks the two about exclusivity, so gcloud too uses v1alpha. */
export class Hub {
  /** For messages: `membership prod of project acme`. */
  readonly label: string;
  private readonly collection: string;
  private readonly path: string;

  constructor(
    private readonly service: Service,
    private readonly name: MembershipName,
    private readonly context: CallContext,
  ) {
    this.label = `membership ${name.id} of project ${name.project}`;
    this.collection = `projects/${encodeURIComponent(name.project)}/locations/global/memberships`;
    this.path = `${this.collection}/${encodeURIComponent(name.id)}`;
  }

  async get(): Promise<Membership | undefined> {
    const body = await unlessNotFound(
      this.send({ action: "read", path: `/v1/${this.path}`, expect: hasName }),
    );
    if (body === undefined) return undefined;
    return {
      externalId: stringAt(body, "externalId") || undefined,
      state: stringAt(body, "state", "code"),
      labels: stringMapAt(body, "labels"),
    };
  }

  /** The Hub picks the API version of the cluster's CRD by `k8sVersion`. */
  create(externalId: string, k8sVersion: string | undefined, labels: Labels): Promise<Operation> {
    const query = { membershipId: this.name.id, requestId: randomUUID() };
    const endpoint = k8sVersion && { kubernetesResource: { resourceOptions: { k8sVersion } } };
    const body = JSON.stringify({ externalId, endpoint, labels });
    return this.operate({ action: "create", method: "POST", path: `/v1/${this.collection}`, query, body });
  }

  /** Replaces all of the labels. */
  setLabels(labels: Labels): Promise<Operation> {
    const query = { updateMask: "labels", requestId: randomUUID() };
    const body = JSON.stringify({ labels });
    return this.operate({ action: "label", method: "PATCH", path: `/v1/${this.path}`, query, body });
  }

  /** Without `force`, the Hub refuses to delete a membership that has subresources. */
  delete(force: boolean): Promise<Operation | undefined> {
    const query = { requestId: randomUUID(), force: force ? "true" : undefined };
    return unlessNotFound(
      this.operate({ action: "delete", method: "DELETE", path: `/v1/${this.path}`, query }),
    );
  }

  poll({ name }: Operation): Promise<Operation> {
    return this.operate({ action: "read the operation on", path: `/v1/${name}` });
  }

  async agentManifest(options: AgentOptions): Promise<Manifest[]> {
    const body = await this.send({
      action: "generate the Connect Agent's manifest for",
      path: `/v1/${this.path}:generateConnectManifest`,
      query: {
        namespace: options.namespace,
        proxy: base64(options.proxy),
        version: options.version,
        isUpgrade: options.isUpgrade ? "true" : undefined,
        registry: options.registry,
        imagePullSecretContent: base64(options.imagePullSecret),
      },
      expect: (reply) => listAt(reply, "manifest").length > 0,
    });
    return listAt(body, "manifest").flatMap(
      (entry) => parseManifest(stringAt(entry, "manifest") ?? "", options.namespace) ?? [],
    );
  }

  /** Whether a cluster's Membership object names another membership than this one. */
  async isOwnedElsewhere(object: unknown): Promise<boolean> {
    const body = await this.send({
      action: "check the exclusivity of",
      path: `/v1alpha/${this.collection}:validateExclusivity`,
      query: { intendedMembership: this.name.id, crManifest: liveYaml(object) },
    });
    const code = numberAt(body, "status", "code") ?? 0;
    if (code === 0 || code === alreadyExists) return code === alreadyExists;
    const cause = stringAt(body, "status", "message") ?? `code ${code}`;
    throw new Error(`${this.service.name} could not check the exclusivity of ${this.label}: ${cause}`);
  }

  /** What to apply, given the cluster's present definition and object. */
  async exclusivityManifest(definition: unknown, object: unknown): Promise<Manifest[]> {
    const body = await this.send({
      action: "generate the exclusivity manifest for",
      path: `/v1alpha/${this.path}:generateExclusivityManifest`,
      query: { crdManifest: liveYaml(definition), crManifest: liveYaml(object) },
    });
    return ["crdManifest", "crManifest"].flatMap((key) => parseManifest(stringAt(body, key) ?? "") ?? []);
  }

  private async operate(call: Call): Promise<Operation> {
    const body = await this.send({ ...call, expect: hasName });
    const error = recordAt(body, "error");
    return {
      name: stringAt(body, "name") ?? "",
      done: at(body, "done") === true,
      error: error && {
        code: numberAt(error, "code"),
        message: stringAt(error, "message") ?? `code ${error.code}`,
      },
    };
  }

  private send(call: Call): Promise<unknown> {
    return send(this.service, { ...call, action: `${call.action} ${this.label}` }, this.context);
  }
}

/** It travels in a URL, so the server's bookkeeping is left out. */
function liveYaml(object: unknown): string | undefined {
  if (object === undefined) return undefined;
  const metadata = { ...recordAt(object, "metadata"), managedFields: undefined };
  return stringify({ ...recordAt(object), metadata, status: undefined }, { version: "1.1" });
}
