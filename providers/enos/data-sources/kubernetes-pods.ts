import { atLeast, type Config, duration, messageOf, ProviderError, parseDuration, t } from "terrasmith";
import type { ClusterAccess } from "../../shared/kubernetes/index.js";
import type { ListedPod } from "../api/kubernetes-pods.js";
import { staticId } from "../common/static-id.js";
import { enos } from "../provider.js";

const trimmed = t.string().normalize((text) => text.trim());
const selectors = t.list(trimmed).optional();

const schema = {
  id: staticId,
  kubeconfig_base64: t.string().sensitive().describe("A kubeconfig, in base64."),
  context_name: trimmed.describe('The context to use. `""` is the current one.'),
  namespace: trimmed.optional().describe("`default` by default, whatever the context says."),
  label_selectors: selectors.describe("Selectors such as `app=vault`, all of which a pod must match."),
  field_selectors: selectors.describe(
    "Selectors such as `status.phase=Running`, all of which a pod must match.",
  ),
  expected_pod_count: t
    .integer()
    .optional()
    .check(atLeast(1))
    .describe("How many pods to wait for, exactly. By default one or more will do."),
  wait_timeout: t.string().optional().check(duration()).describe("How long to wait. `1m` by default."),
  pods: t
    .list(
      t.object({
        name: t.string().describe("The pod's name."),
        namespace: t.string().describe("Its namespace."),
        containers: t.list(t.string()).describe("The names of its containers."),
      }),
    )
    .computed()
    .describe("The pods, by name."),
  transports: t
    .list(
      t.object({
        // Not sensitive, as in the origin: `for_each` would refuse what is made from the list.
        kubeconfig_base64: t.string().redact().describe("As configured."),
        context_name: t.string().describe("As configured."),
        namespace: t.string().describe("The pod's namespace."),
        pod: t.string().describe("The pod's name."),
        container: t.string().describe("The container's name."),
      }),
    )
    .computed()
    .describe("A `kubernetes` transport for each container of each pod."),
};

export const kubernetesPods = enos.withoutClient.dataSource("kubernetes_pods", {
  description:
    "Waits until the pods that match some selectors are running, and gives a transport for each container.",
  schema,

  async read({ config, waitFor }) {
    const { kubeconfig_base64, context_name, expected_pod_count } = config;
    const { listPods, mayPass } = await import("../api/kubernetes-pods.js");
    const access = await accessOf(config);
    const query = {
      namespace: config.namespace || "default",
      labelSelector: config.label_selectors?.filter(Boolean).join() || undefined,
      fieldSelector: config.field_selectors?.filter(Boolean).join() || undefined,
    };

    /** The pods, or why they will not do yet. */
    const look = (): Promise<ListedPod[] | string> =>
      listPods(access, query).then(
        (pods) => problemWith(pods, expected_pod_count) ?? pods,
        (error: unknown) => {
          if (mayPass(error)) return messageOf(error);
          throw error;
        },
      );

    // The first look is outside the wait, so that even a timeout of "0s" allows one.
    const first = await look();
    let looks = 0;
    const pods =
      typeof first !== "string"
        ? first
        : await waitFor(
            `pods in namespace ${query.namespace} to run`,
            async ({ notYet }) => {
              const found = looks++ === 0 ? first : await look();
              return typeof found === "string" ? notYet(found) : found;
            },
            { interval: 500, maxInterval: 3000, timeout: parseDuration(config.wait_timeout ?? "1m") },
          );

    return {
      pods: pods.map(({ name, namespace, containers }) => ({ name, namespace, containers })),
      transports: pods.flatMap(({ name, namespace, containers }) =>
        containers.map((container) => ({ kubeconfig_base64, context_name, namespace, pod: name, container })),
      ),
    };
  },
});

async function accessOf({ kubeconfig_base64, context_name }: Config<typeof schema>): Promise<ClusterAccess> {
  if (!/^[\w+/=\s-]+$/.test(kubeconfig_base64)) {
    throw new ProviderError("kubeconfig_base64 must be base64. Use base64encode() or filebase64().", {
      path: "kubeconfig_base64",
    });
  }
  const { ClusterAccess, parseKubeconfig } = await import("../../shared/kubernetes/index.js");
  try {
    return new ClusterAccess(
      parseKubeconfig(Buffer.from(kubeconfig_base64, "base64").toString()),
      context_name,
    );
  } catch (error) {
    throw new ProviderError(messageOf(error), { path: "kubeconfig_base64" });
  }
}

function problemWith(pods: readonly ListedPod[], expected: number | undefined): string | undefined {
  if (pods.length === 0) return "No pod matches the selectors.";
  if (pods.length !== (expected ?? pods.length)) {
    return `expected_pod_count is ${expected}, but the selectors match ${pods.length}.`;
  }
  const waiting = pods.find(({ phase }) => phase !== "Running");
  return waiting && `Pod ${waiting.name} is ${waiting.phase}.`;
}
