import { AlreadyExistsError, type Context, duration, messageOf, parseDuration, t } from "terrasmith";
import type { Placement } from "../api/kind/command.js";
import { clusterName, expandHome, localPath } from "../common/kind.js";
import { enos } from "../provider.js";

const learned = t.string().computed().stable().keepIfOmitted();
const command = () => import("../api/kind/command.js");

export const localKindCluster = enos.withoutClient.resource("local_kind_cluster", {
  description:
    "A Kubernetes cluster in containers on this machine. It needs the `kind` command, and Docker or Podman.",
  version: 1,
  schema: {
    id: t.string().computed().stable().describe("The cluster's name."),
    name: clusterName.replace().describe("The cluster's name."),
    kubeconfig_path: localPath
      .optional()
      .unreadable()
      .describe(
        "The kubeconfig that gets the cluster's context. By default the one that `kubectl` uses. " +
          "A change writes the context to the new file, and leaves the old one as it is.",
      ),
    wait_timeout: t
      .string()
      .optional()
      .local()
      .check((text) => (text.trim() === "" ? undefined : duration().test(text)))
      .describe(
        "How long a create waits for the control plane to be ready, before it goes on. `30s` by default.",
      ),
    kubeconfig_base64: learned.sensitive().describe("A kubeconfig for this cluster alone, in base64."),
    context_name: learned.describe("The context's name in the kubeconfig."),
    endpoint: learned.describe("The URL of the API server."),
    cluster_ca_certificate: learned.sensitive().describe("The cluster's certificate authority, as PEM."),
    client_certificate: learned.sensitive().describe("The administrator's certificate, as PEM."),
    client_key: learned.sensitive().describe("The administrator's key, as PEM."),
  },
  identity: ["name"],
  timeouts: { create: "30m", delete: "10m" },

  async create(context) {
    const { plan, signal, checkpoint } = context;
    const { name } = plan;
    const kind = await command();
    const exists = async (): Promise<boolean> => (await kind.listClusters(signal)).includes(name);
    const taken = `kind already has a cluster named "${name}". Choose another name, unless it is this one.`;
    if (await exists()) throw new AlreadyExistsError(taken);

    try {
      await kind.createCluster(placementOf(plan), parseDuration(plan.wait_timeout?.trim() || "30s"), signal);
    } catch (cause) {
      // Another run took the name meanwhile. Saving that cluster as tainted would have it deleted.
      if (messageOf(cause).includes("already exist")) throw new AlreadyExistsError(taken, { cause });
      // kind removes what it made when it fails, but not when it is stopped.
      if (await exists().catch(() => true)) checkpoint({ id: name, name });
      throw cause;
    }
    checkpoint({ id: name, name });
    return { id: name, ...(await accessTo(name, context)) };
  },

  async read(context) {
    const { state, signal, importing, warn } = context;
    const { name } = state;
    if (!(await (await command()).listClusters(signal)).includes(name)) return undefined;
    // A cluster whose containers are stopped gives no kubeconfig, and must not block its own destroy.
    const access = await accessTo(name, context).catch((error: unknown) => {
      if (importing || signal.aborted) throw error;
      warn(`Cluster "${name}" gave no kubeconfig, so the stored one was kept.\n${messageOf(error)}`);
    });
    return { id: name, name, ...access };
  },

  async update({ plan, changed, signal }) {
    if (changed("kubeconfig_path")) await (await command()).exportKubeconfig(placementOf(plan), signal);
  },

  delete: async ({ state, signal }) => (await command()).deleteCluster(placementOf(state), signal),
});

function placementOf({ name, kubeconfig_path }: { name: string; kubeconfig_path?: string }): Placement {
  return { name, file: kubeconfig_path && expandHome(kubeconfig_path) };
}

type Access = Record<
  | "kubeconfig_base64"
  | "context_name"
  | "endpoint"
  | "cluster_ca_certificate"
  | "client_certificate"
  | "client_key",
  string
>;

async function accessTo(name: string, { signal }: Context): Promise<Access> {
  const text = await (await command()).getKubeconfig(name, signal);
  const [{ parseKubeconfig }, { entriesOf, serverOf }] = await Promise.all([
    import("../../shared/kubernetes/kubeconfig.js"),
    import("../../shared/kubernetes/context.js"),
  ]);
  const context = `kind-${name}`;
  const { cluster, user } = entriesOf(parseKubeconfig(text), context);
  const decoded = (base64 = ""): string => Buffer.from(base64, "base64").toString();
  return {
    kubeconfig_base64: Buffer.from(text).toString("base64"),
    context_name: context,
    endpoint: serverOf(cluster),
    cluster_ca_certificate: decoded(cluster.text("certificate-authority-data")),
    client_certificate: decoded(user.text("client-certificate-data")),
    client_key: decoded(user.text("client-key-data")),
  };
}
