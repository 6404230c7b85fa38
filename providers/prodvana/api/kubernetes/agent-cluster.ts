import { HttpError, type Infer, type JsonClient, jsonClient, shape } from "terrasmith/http";
import { clientOptionsOf } from "../../../shared/kubernetes/api.js";
import type { Agent } from "../runtime.js";
import { accessFor, type ClusterSettings } from "./access.js";
import { type Kind, manifestOf, places, runtimeMark } from "./manifests.js";

const variable = shape.object({
  name: shape.string(),
  value: shape.string().default(""),
  valueFrom: shape.unknown().optional(),
});

const object = shape.object({
  uid: shape.string().at("metadata", "uid"),
  deleted: shape.string().optional().at("metadata", "deletionTimestamp"),
  runtimeId: shape.string().optional().at("metadata", "annotations", runtimeMark),
  containers: shape
    .list(shape.object({ env: shape.list(variable).default([]) }))
    .default([])
    .at("spec", "template", "spec", "containers"),
});

/** Every reply has a `kind`, which tells it from a gateway's JSON. */
const anyReply = shape.object({ kind: shape.string() });

export type AgentObject = Infer<typeof object>;
/** Those of the agent's objects that a cluster has, and that are not being deleted. */
export type AgentObjects = Partial<Record<Kind, AgentObject>>;

/** The agent's place in one Kubernetes cluster. */
export class AgentCluster {
  private constructor(
    private readonly client: JsonClient,
    /** For messages: `The cluster at https://10.0.0.1`. */
    readonly title: string,
    /** The UID of kube-system, which tells clusters apart. */
    readonly uid: string,
  ) {}

  static async open(settings: ClusterSettings): Promise<AgentCluster> {
    const access = await accessFor(settings);
    const client = jsonClient(clientOptionsOf(access));
    const title = `The cluster at ${access.server}`;
    const summary = `${title} could not be reached.`;
    const { uid } = await client.get("/api/v1/namespaces/kube-system", { summary, shape: object });
    return new AgentCluster(client, title, uid);
  }

  find(kind: Kind): Promise<AgentObject | undefined> {
    return this.client.find(pathOf(kind), { summary: this.failure("read", kind), shape: object });
  }

  async objects(): Promise<AgentObjects> {
    const found: AgentObjects = {};
    const namespace = await this.find("Namespace");
    const live = namespace !== undefined && !namespace.deleted;
    if (live) found.Namespace = namespace;
    const kinds: Kind[] = live
      ? ["ClusterRoleBinding", "ServiceAccount", "Deployment"]
      : ["ClusterRoleBinding"];
    for (const kind of kinds) {
      const one = await this.find(kind);
      if (one && !one.deleted) found[kind] = one;
    }
    return found;
  }

  /** Creates the object, or brings the one that is there up to date. */
  async put(kind: Kind, agent: Agent, env: Readonly<Record<string, string>>): Promise<void> {
    const manifest = manifestOf(kind, agent, env);
    const options = { summary: this.failure("write", kind), shape: anyReply, idempotent: true };
    try {
      await this.client.post(places[kind].collection, manifest, options);
    } catch (error) {
      if (!(error instanceof HttpError && error.explanation?.code === "AlreadyExists")) throw error;
      const headers = { "content-type": "application/merge-patch+json" };
      await this.client.patch(pathOf(kind), manifest, { ...options, headers });
    }
  }

  async delete(kind: Kind): Promise<void> {
    await this.client.delete(pathOf(kind), { summary: this.failure("delete", kind), shape: anyReply });
  }

  private failure(verb: string, kind: Kind): string {
    return `${this.title} could not ${verb} ${kind} ${places[kind].name}.`;
  }
}

function pathOf(kind: Kind): string {
  return `${places[kind].collection}/${places[kind].name}`;
}
