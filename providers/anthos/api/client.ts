import { HttpClient } from "../../shared/http/client.js";
import { at, stringAt } from "../../shared/http/json.js";
import { ClusterAccess, loadKubeconfig } from "../../shared/kubernetes/index.js";
import { Cluster } from "./cluster.js";
import { KubeconfigError } from "./errors.js";
import { accessToken, defaultCredentials } from "./google-credentials.js";
import { Hub, type MembershipName } from "./hub.js";
import type { CallContext, Service } from "./service.js";

export interface ClientOptions {
  readonly hubUrl: string;
  readonly accessToken: string | undefined;
  /** Told of each credential that is learned at run time. */
  readonly redact: (secret: string) => void;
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

/** Opens the Hub and clusters, with their credentials. */
export class AnthosClient {
  private readonly hubService: Service;

  constructor(private readonly options: ClientOptions) {
    const http = new HttpClient();
    const credentials = options.accessToken ? accessToken(options.accessToken) : defaultCredentials(http);
    this.hubService = {
      name: "The GKE Hub",
      url: options.hubUrl.replace(/\/+$/, ""),
      loginHint: "Give the provider a fresh access_token, or renew the Application Default Credentials.",
      connect: async () => ({ http, headers: this.redacted(await credentials.headers()) }),
      forgetCredentials: credentials.forget,
      explain(body) {
        const [reason, message] = [stringAt(body, "error", "status"), stringAt(body, "error", "message")];
        return message === undefined ? undefined : { reason: reason ?? "", message };
      },
    };
  }

  hub(name: MembershipName, context: CallContext): Hub {
    return new Hub(this.hubService, name, context);
  }

  /** Reads the kubeconfig afresh, since an earlier step of the same apply may have written it. */
  async cluster(location: ClusterLocation, context: CallContext): Promise<Cluster> {
    const access = await findAccess(location);
    let pool: { key: string; http: HttpClient } | undefined;
    const service: Service = {
      name: `The cluster at ${access.server}`,
      url: access.server,
      loginHint: access.isOwnPod
        ? "No kubeconfig names a server, so this pod's service account was used."
        : `Renew the credentials of the kubeconfig's context "${access.context}".`,
      connect: async (signal) => {
        const { tls, headers } = await access.credentials(signal);
        // A credential plugin can issue a new certificate at any time.
        const key = JSON.stringify(tls);
        if (pool?.key !== key) {
          pool = { key, http: new HttpClient({ tls, proxy: access.proxy, timeout: clusterTimeout }) };
        }
        return { http: pool.http, headers: this.redacted(headers) };
      },
      forgetCredentials: () => access.forget(),
      explain: (body) =>
        at(body, "kind") === "Status"
          ? {
              reason: stringAt(body, "reason") ?? "",
              message: stringAt(body, "message") ?? "it gave no reason",
            }
          : undefined,
    };
    const opening = Cluster.open(service, context);
    const { recordedUid } = location;
    return access.isOwnPod && recordedUid !== undefined ? onlyIfRecorded(opening, recordedUid) : opening;
  }

  private redacted<Headers>(headers: Headers): Headers {
    const secret = stringAt(headers, "authorization")?.replace(/^\w+ /, "");
    if (secret) this.options.redact(secret);
    return headers;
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
