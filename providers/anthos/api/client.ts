import { type JsonClient, jsonClient } from "terrasmith/http";
import { clientOptionsOf } from "../../shared/kubernetes/api.js";
import { ClusterAccess, loadKubeconfig } from "../../shared/kubernetes/index.js";
import { Cluster } from "./cluster.js";
import { KubeconfigError } from "./errors.js";
import { accessToken, defaultCredentials } from "./google-credentials.js";
import { Hub, type MembershipName } from "./hub.js";
import { explainHub } from "./hub-replies.js";

export interface ClientOptions {
  readonly hubUrl: string;
  readonly accessToken: string | undefined;
}

export interface ClusterLocation {
  readonly file: string | undefined;
  /** "current" is the kubeconfig's current context, unless it has one of that very name. */
  readonly context: string;
  /** The UID of the cluster that the state records, if it does. */
  readonly recordedUid?: string | undefined;
}

/** Short enough that all attempts at a silent cluster end within a refresh's own timeout. */
const clusterTimeout = 30_000;

const retry = { attempts: 5, delay: 250 };

const hubLoginHint = "Give the provider a fresh access_token, or renew the Application Default Credentials.";

/** Opens the Hub and clusters, with their credentials. */
export class AnthosClient {
  private readonly hubClient: JsonClient;

  constructor(options: ClientOptions) {
    const google = options.accessToken ? accessToken(options.accessToken) : defaultCredentials();
    this.hubClient = jsonClient({
      url: options.hubUrl,
      auth: {
        credentials: async () => ({ headers: await google.headers() }),
        forget() {
          google.forget();
          return true;
        },
      },
      retry,
      explain: explainHub,
      advice: ({ status }) => (status === 401 ? hubLoginHint : undefined),
    });
  }

  hub(name: MembershipName): Hub {
    return new Hub(this.hubClient, name);
  }

  /** Reads the kubeconfig afresh, since an earlier step of the same apply may have written it. */
  async cluster(location: ClusterLocation): Promise<Cluster> {
    const access = await findAccess(location);
    const loginHint = access.isOwnPod
      ? "No kubeconfig names a server, so this pod's service account was used."
      : `Renew the credentials of the kubeconfig's context "${access.context}".`;
    const client = jsonClient({
      ...clientOptionsOf(access),
      timeout: clusterTimeout,
      retry,
      advice: ({ status }) => (status === 401 ? loginHint : undefined),
    });
    const opening = Cluster.open(client, `The cluster at ${access.server}`);
    const { recordedUid } = location;
    return access.isOwnPod && recordedUid !== undefined ? onlyIfRecorded(opening, recordedUid) : opening;
  }
}

/** A runner's pod whose kubeconfig is yet to be written must not pass for the recorded cluster, rebuilt. */
async function onlyIfRecorded(opening: Promise<Cluster>, uid: string): Promise<Cluster> {
  const refuse = (why: string, cause?: unknown): never => {
    throw new KubeconfigError(
      `Could not find the cluster ${uid}.\nNo kubeconfig names a server, and this pod's own cluster ${why}. ` +
        "Check k8s_config_file, k8s_context and KUBECONFIG.",
      { cause },
    );
  };
  const cluster = await opening.catch((cause: unknown) => refuse("could not be read", cause));
  return cluster.uid === uid ? cluster : refuse("is another");
}

async function findAccess({ file, context }: ClusterLocation): Promise<ClusterAccess> {
  try {
    const config = await loadKubeconfig(file);
    return new ClusterAccess(
      config,
      context === "current" && !config.contexts.has(context) ? undefined : context,
    );
  } catch (cause) {
    throw new KubeconfigError(
      "Could not find the cluster.\nCheck k8s_config_file, k8s_context and KUBECONFIG.",
      { cause },
    );
  }
}
