// How to reach a cluster, from kubeconfig files and settings that overrule them, by the rules of client-go.
import { homedir } from "node:os";
import { basename, delimiter, resolve } from "node:path";
import { entriesOf } from "../../../shared/kubernetes/context.js";
import { Entry } from "../../../shared/kubernetes/entry.js";
import { ClusterAccess, type Kubeconfig, loadKubeconfig } from "../../../shared/kubernetes/index.js";
import { findPod } from "../../../shared/kubernetes/pod.js";

type Texts =
  | "host"
  | "username"
  | "password"
  | "token"
  | "tls_server_name"
  | "client_certificate"
  | "client_key"
  | "cluster_ca_certificate"
  | "config_path"
  | "config_context"
  | "config_context_auth_info"
  | "config_context_cluster"
  | "proxy_url";

/** Named as in Terraform's `kubernetes` provider. */
export interface ClusterSettings extends Readonly<Partial<Record<Texts, string>>> {
  readonly insecure?: boolean;
  readonly config_paths?: readonly string[];
  readonly exec?: {
    readonly api_version: string;
    readonly command: string;
    readonly args?: readonly string[];
    readonly env?: Readonly<Record<string, string>>;
  };
}

const name = "runtime";

export async function accessFor(settings: ClusterSettings): Promise<ClusterAccess> {
  const files = settings.config_path ? [settings.config_path] : (settings.config_paths ?? []);
  if (files.length === 0 && !settings.host) {
    if (findPod()) return new ClusterAccess(kubeconfigOf({}));
    throw new Error("The cluster is not named. Set host, config_path or config_paths.");
  }
  const stored = files.length > 0 ? chosenIn(await load(files), settings) : undefined;
  const cluster = overlay(stored?.cluster, clusterFields(settings, stored?.cluster), "cluster");
  const user = overlay(stored?.user, userFields(settings), "user");
  return new ClusterAccess(kubeconfigOf({ cluster, user }));
}

function load(files: readonly string[]): Promise<Kubeconfig> {
  const paths = files.map((file) => file.replace(/^~(?=[/\\])/, () => homedir()));
  return loadKubeconfig(undefined, { KUBECONFIG: paths.join(delimiter) });
}

function chosenIn(
  config: Kubeconfig,
  settings: ClusterSettings,
): { cluster: Entry; user: Entry } | undefined {
  const { config_context_cluster: cluster, config_context_auth_info: user } = settings;
  const context = settings.config_context || config.currentContext || "";
  const stored = config.contexts.get(context);
  if (!context && !cluster && settings.host) return undefined;
  if (!stored && (context || !cluster)) return entriesOf(config, context);
  const fields = { cluster: cluster || stored?.text("cluster"), user: user || stored?.text("user") };
  return entriesOf({ ...config, contexts: new Map([[name, new Entry("context", ".", fields)]]) }, name);
}

/** A field that is undefined leaves the file's, and one that is null removes it. */
function clusterFields(settings: ClusterSettings, stored: Entry | undefined): object {
  const { host, insecure, cluster_ca_certificate: ca, client_certificate: cert } = settings;
  const scheme = ca || cert || insecure ? "https" : "http";
  return {
    server: host ? (host.includes("://") ? host : `${scheme}://${host}`) : undefined,
    "tls-server-name": settings.tls_server_name || (host ? null : undefined),
    "proxy-url": stored?.text("proxy-url") ?? settings.proxy_url,
    ...((ca || insecure) && {
      "insecure-skip-tls-verify": insecure ?? false,
      "certificate-authority": null,
      "certificate-authority-data": base64(ca) ?? null,
    }),
  };
}

function userFields({
  username,
  password,
  token,
  client_certificate,
  client_key,
  exec,
}: ClusterSettings): object {
  return {
    username: username || undefined,
    password: password || undefined,
    ...(token && { token, tokenFile: null }),
    "client-certificate-data": base64(client_certificate),
    "client-key-data": base64(client_key),
    exec: exec && {
      apiVersion: exec.api_version,
      // Relative to where Terraform runs, and not to the kubeconfig.
      command: basename(exec.command) === exec.command ? exec.command : resolve(exec.command),
      args: exec.args,
      env: Object.entries(exec.env ?? {}).map(([name, value]) => ({ name, value })),
    },
  };
}

function overlay(stored: Entry | undefined, fields: object, kind: string): Entry {
  const kept = stored?.keys().map((key) => [key, stored.get(key)]) ?? [];
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const label = stored?.label ?? `the ${kind} that the resource describes`;
  return new Entry(label, stored?.directory ?? ".", Object.fromEntries([...kept, ...given]));
}

/** A kubeconfig with that one context, or with none. */
function kubeconfigOf({ cluster, user }: { cluster?: Entry; user?: Entry }): Kubeconfig {
  const only = (entry: Entry | undefined): Map<string, Entry> => new Map(entry && [[name, entry]]);
  return {
    source: "resource's settings",
    currentContext: cluster && name,
    clusters: only(cluster),
    users: only(user),
    contexts: only(cluster && new Entry("context", ".", { cluster: name, user: name })),
  };
}

function base64(text: string | undefined): string | undefined {
  return text ? Buffer.from(text).toString("base64") : undefined;
}
