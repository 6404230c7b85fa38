import {
  type ClientOptions,
  HttpError,
  type JsonClient,
  jsonClient,
  path,
  type Query,
  type Reader,
  type RequestOptions,
} from "terrasmith/http";
import { clientOptionsOf, explainStatus, listPaging } from "../../../shared/kubernetes/api.js";
import { NotYet } from "../failures.js";
import type { Kubeconfig } from "../kubeconfig.js";
import { type KubernetesNode, nodeShape, type Pod, podShape, toNode, toPod } from "./objects.js";

/** A cluster's API server, for the length of one operation. Each call tries once, and what may pass is `NotYet`. */
export class Kubernetes {
  private constructor(
    private readonly client: JsonClient,
    private readonly signal: AbortSignal,
  ) {}

  /** As the administrator that a node has issued. */
  static asIssued({ server, ca, cert, key }: Kubeconfig, signal: AbortSignal): Kubernetes {
    return Kubernetes.#open({ url: server, tls: { ca, cert, key } }, signal);
  }

  /** As the current context of a kubeconfig that the user gave. */
  static async asConfigured(text: string, signal: AbortSignal): Promise<Kubernetes> {
    const { ClusterAccess, parseKubeconfig } = await import("../../../shared/kubernetes/index.js");
    const access = new ClusterAccess(parseKubeconfig(text));
    // The cluster that Terraform happens to run in may have a node of the same name.
    if (access.isOwnPod) throw new Error("The kubeconfig names no server.");
    return Kubernetes.#open(clientOptionsOf(access), signal);
  }

  static #open(options: ClientOptions, signal: AbortSignal): Kubernetes {
    const conventions = {
      explain: explainStatus,
      paging: listPaging,
      timeout: 15_000,
      retry: { attempts: 1 },
    };
    return new Kubernetes(jsonClient({ ...conventions, ...options }), signal);
  }

  /** The same connection, for calls that end with another signal. */
  within(signal: AbortSignal): Kubernetes {
    return new Kubernetes(this.client, signal);
  }

  /** Gives `undefined` if the object is not there. */
  async send<T>(
    method: string,
    target: string,
    options: RequestOptions<T> & { body?: unknown } = {},
  ): Promise<T | undefined> {
    try {
      return (await this.client.request(method, target, { ...options, signal: this.signal })).json;
    } catch (error) {
      if (error instanceof HttpError && error.notFound) return undefined;
      throw asNotYet(error);
    }
  }

  async list<T>(target: string, shape: Reader<T>, query: Query = {}): Promise<T[]> {
    const items: T[] = [];
    try {
      for await (const item of this.client.items(target, { shape, query, signal: this.signal }))
        items.push(item);
      return items;
    } catch (error) {
      throw asNotYet(error);
    }
  }

  async nodes(): Promise<KubernetesNode[]> {
    return (await this.list("/api/v1/nodes", nodeShape)).map(toNode);
  }

  async node(name: string): Promise<KubernetesNode | undefined> {
    const found = await this.send("GET", path`/api/v1/nodes/${name}`, { shape: nodeShape });
    return found && toNode(found);
  }

  /** The pods of kube-system with these values of `k8s-app`, but for those that have ended. */
  async systemPods(...apps: string[]): Promise<Pod[]> {
    const labelSelector = `k8s-app in (${apps.join(",")})`;
    const pods = await this.list("/api/v1/namespaces/kube-system/pods", podShape, { labelSelector });
    return pods.map(toPod).filter(({ hasEnded }) => !hasEnded);
  }

  /** Throws `NotYet` unless the API server says that it is ready. */
  async assertReady(): Promise<void> {
    await this.client.request("GET", "/readyz", { signal: this.signal }).catch((error: unknown) => {
      throw error instanceof HttpError ? new NotYet(error.message) : error;
    });
  }

  close(): void {
    this.client.close();
  }
}

/** While an API server restarts, the load balancer in front of it may answer anything. */
function asNotYet(error: unknown): unknown {
  const mayPass = error instanceof HttpError && (error.transient || (error.reply && !error.explanation));
  return mayPass ? new NotYet(error.message) : error;
}
