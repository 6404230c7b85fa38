import { setMaxListeners } from "node:events";
import { messageOf } from "terrasmith";
import { HttpError } from "terrasmith/http";
import { GrpcError } from "../../../shared/net/transport.js";
import type { Credentials } from "../credentials.js";
import type { Endpoint } from "../endpoint.js";
import { NotYet } from "../failures.js";
import type { Kubeconfig } from "../kubeconfig.js";
import { Kubernetes } from "../kubernetes/client.js";
import { NodeClient } from "../node-client.js";
import { checkKubernetes, readKubernetes } from "./kubernetes-checks.js";
import { type ListedNode, type NodeReport, reportOf } from "./node-report.js";
import type { Findings, Problem } from "./problem.js";
import { checkTalos } from "./talos-checks.js";

export interface ClusterOptions {
  readonly endpoints: readonly Endpoint[];
  /** Control plane nodes first. */
  readonly nodes: readonly ListedNode[];
  readonly credentials: Credentials;
  readonly withKubernetes: boolean;
}

/** Whether a failure says something of the cluster's health. A certificate without the role does not. */
function isSymptom(error: unknown): boolean {
  if (error instanceof GrpcError) return error.details !== "not authorized";
  return error instanceof NotYet || error instanceof HttpError;
}

/** Looks at the health of a cluster, for the length of one operation. */
export class Cluster {
  readonly #closed = new AbortController();
  /** For each node, a client through each endpoint, with the one that answered last in front. */
  readonly #routes = new Map<string, NodeClient[]>();
  #kubeconfig: Kubeconfig | undefined;

  constructor(private readonly options: ClusterOptions) {
    const { endpoints, nodes, credentials } = options;
    setMaxListeners(0, this.#closed.signal);
    for (const { host } of nodes) {
      const through = (endpoint: Endpoint): NodeClient =>
        new NodeClient({ endpoint, node: host, credentials }, this.#closed.signal);
      this.#routes.set(host, endpoints.map(through));
    }
  }

  /** Runs every check once. `onProgress` is told what fails so far, since a timeout may come first. */
  async look(onProgress: (problems: readonly Problem[]) => void): Promise<Findings> {
    const { nodes, withKubernetes } = this.options;
    const answers: (NodeReport | Problem)[] = nodes.map(({ host }) => apiProblem(host, "no answer yet"));
    const reports = (): NodeReport[] => answers.filter((answer) => "services" in answer);
    const soFar = (): Findings => {
      const { problems, others } = checkTalos(reports());
      return { problems: [...answers.filter((answer) => "cause" in answer), ...problems], others };
    };
    onProgress(soFar().problems);
    await Promise.all(
      nodes.map(async (node, index) => {
        answers[index] = await this.#ask(node.host, (client) => reportOf(client, node));
        onProgress(soFar().problems);
      }),
    );
    const talos = soFar();
    if (talos.problems.length > 0 || !withKubernetes) return talos;

    onProgress([{ check: "Kubernetes API", cause: "no answer yet" }]);
    const { problems, others } = await this.#lookAtKubernetes(reports());
    return { problems, others: [...new Set([...talos.others, ...others])] };
  }

  /** Ends the calls under way too. */
  close(): void {
    this.#closed.abort();
    for (const client of [...this.#routes.values()].flat()) client.close();
  }

  async #lookAtKubernetes(reports: readonly NodeReport[]): Promise<Findings> {
    const kubeconfig =
      this.#kubeconfig ?? (await this.#ask(reports[0]?.host ?? "", (client) => client.kubeconfig()));
    if ("cause" in kubeconfig) return { problems: [kubeconfig], others: [] };
    this.#kubeconfig = kubeconfig;
    const kubernetes = Kubernetes.asIssued(kubeconfig, this.#closed.signal);
    try {
      return checkKubernetes(reports, await readKubernetes(kubernetes));
    } catch (error) {
      if (!isSymptom(error)) throw error;
      return { problems: [{ check: "Kubernetes API", cause: messageOf(error) }], others: [] };
    } finally {
      kubernetes.close();
    }
  }

  /** Tries each endpoint in turn, since any of them may be down, blank or a worker. */
  async #ask<T>(host: string, question: (client: NodeClient) => Promise<T>): Promise<T | Problem> {
    const clients = this.#routes.get(host) ?? [];
    const causes = new Set<string>();
    for (const client of clients) {
      try {
        const answer = await question(client);
        this.#routes.set(host, [client, ...clients.filter((other) => other !== client)]);
        return answer;
      } catch (error) {
        if (!isSymptom(error)) throw error;
        causes.add(messageOf(error));
      }
    }
    return apiProblem(host, [...causes].join("; "));
  }
}

const apiProblem = (node: string, cause: string): Problem => ({ check: "Talos API", node, cause });
