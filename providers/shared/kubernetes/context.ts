// What one context of a kubeconfig leads to.
import { Entry } from "./entry.js";
import type { Kubeconfig } from "./kubeconfig.js";

/** The context's cluster and user. A name that leads nowhere is an error which lists the choices. */
export function entriesOf(config: Kubeconfig, context: string): { cluster: Entry; user: Entry } {
  if (!context) {
    throw new Error(`The ${config.source} has no current-context. ${choices("context", config.contexts)}`);
  }
  const pick = (kind: string, entries: ReadonlyMap<string, Entry>, wanted = ""): Entry => {
    const entry = entries.get(wanted);
    if (entry) return entry;
    throw new Error(`There is no ${kind} "${wanted}" in the ${config.source}. ${choices(kind, entries)}`);
  };
  const chosen = pick("context", config.contexts, context);
  const user = chosen.text("user");
  return {
    cluster: pick("cluster", config.clusters, chosen.text("cluster")),
    user: user ? pick("user", config.users, user) : new Entry("anonymous user", ".", {}),
  };
}

/**
 * Whether the kubeconfig is empty, or its context gives no server, as one that only sets a namespace does.
 * A mistaken name does not count, and nor does a user who is to be impersonated.
 */
export function namesNoServer({ contexts, clusters, users }: Kubeconfig, context: string): boolean {
  if (!context) return contexts.size === 0 && clusters.size === 0;
  const chosen = contexts.get(context);
  if (!chosen || users.get(chosen.text("user") ?? "")?.text("as")) return false;
  const name = chosen.text("cluster");
  return name === undefined || (clusters.has(name) && clusters.get(name)?.text("server") === undefined);
}

/** The API server's URL, with no trailing slash. As in kubectl, a bare `host:port` is plain HTTP. */
export function serverOf(cluster: Entry): string {
  const text = cluster.text("server") ?? "";
  const server = URL.parse(/^[^/]+\/?$/.test(text) ? `http://${text}` : text);
  if (server?.protocol !== "https:" && server?.protocol !== "http:") {
    throw cluster.invalid("server", "a URL such as https://10.0.0.1:6443");
  }
  return server.origin + server.pathname.replace(/\/+$/, "");
}

function choices(kind: string, entries: ReadonlyMap<string, Entry>): string {
  return entries.size === 0
    ? `It has no ${kind}s.`
    : `Its ${kind}s are: ${[...entries.keys()].sort().join(", ")}.`;
}
