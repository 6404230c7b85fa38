// What the data source and the ephemeral resource `talos_cluster_health` share.
import { type Config, type Context, minLength, ProviderError, t } from "terrasmith";
import { GrpcError } from "../../shared/net/transport.js";
import { parseEndpoint } from "../api/endpoint.js";
import { describeProblems, type Problem } from "../api/health/problem.js";
import { clientConfiguration, decodeCredentials } from "./client-configuration.js";
import { withoutScheme } from "./node-address.js";
import { checkCredentials, checkEndpoint, checkNode } from "./node-session.js";

export const DEFAULT_HEALTH_TIMEOUT = "10m";

const nodes = t.list(t.string().check(checkNode));

export const healthSchema = {
  client_configuration: clientConfiguration,
  endpoints: t
    .list(t.string().normalize(withoutScheme).check(checkEndpoint))
    .check(minLength(1))
    .describe("Control plane nodes that forward the calls to the others. One that answers is enough."),
  control_plane_nodes: nodes
    .check(minLength(1))
    .describe(
      "The control plane nodes to check, by the addresses or names at which the endpoints reach them.",
    ),
  worker_nodes: nodes.optional().describe("The workers to check, in the same way."),
  skip_kubernetes_checks: t
    .boolean()
    .optional()
    .describe("Asks only Talos, as is needed before the pod network has been installed."),
};

/** Waits until every check passes in one round. Without `timeout`, in milliseconds, the operation's holds. */
export async function waitUntilHealthy(
  config: Config<typeof healthSchema>,
  { waitFor, warn }: Context,
  timeout?: number,
): Promise<void> {
  const given = decodeCredentials(config);
  const hostsOf = (texts: readonly string[] = []): string[] =>
    texts.flatMap((text) => parseEndpoint(text)?.host ?? []);
  const controlPlane = hostsOf(config.control_plane_nodes);
  const hosts = new Set([...controlPlane, ...hostsOf(config.worker_nodes)]);
  const { Cluster } = await import("../api/health/cluster.js");
  const cluster = new Cluster({
    endpoints: config.endpoints.flatMap((text) => parseEndpoint(text) ?? []),
    nodes: [...hosts].map((host) => ({ host, controlPlane: controlPlane.includes(host) })),
    credentials: checkCredentials(given, { forUse: true }),
    withKubernetes: !config.skip_kubernetes_checks,
  });

  let rounds = 0;
  try {
    const others = await waitFor(
      "the cluster to be healthy",
      async ({ notYet }) => {
        const report = (problems: readonly Problem[]): undefined => notYet(describeProblems(problems));
        // A round that the timeout cuts short knows less than a whole one before it.
        const { problems, others } = await cluster.look(rounds++ === 0 ? report : () => {});
        if (problems.some(({ lasting }) => lasting)) {
          throw new Error(`The cluster cannot become healthy.\n${describeProblems(problems)}`);
        }
        return problems.length > 0 ? report(problems) : others;
      },
      { maxInterval: 5000, timeout },
    );
    if (others.length > 0) {
      const names = [...others.slice(0, 10), ...(others.length > 10 ? [`${others.length - 10} more`] : [])];
      warn(
        `The cluster has nodes that were not checked: ${names.join(", ")}.\n` +
          "To check them too, list them in control_plane_nodes or worker_nodes.",
      );
    }
  } catch (error) {
    if (!(error instanceof GrpcError)) throw error;
    throw new ProviderError(
      `${error.message}. The Kubernetes checks need a client certificate with the os:admin role, and the others os:reader.`,
      { path: given.paths.crt },
    );
  } finally {
    cluster.close();
  }
}
