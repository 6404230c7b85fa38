import { createPrivateKey, X509Certificate } from "node:crypto";
import { proxyFor, type TlsSettings } from "terrasmith/http";
import { formatPem, readPrivateKey } from "../net/pem.js";
import { entriesOf, namesNoServer, serverOf } from "./context.js";
import type { Entry } from "./entry.js";
import { type IssuedCredential, runExecPlugin } from "./exec-plugin.js";
import type { Kubeconfig } from "./kubeconfig.js";
import { findPod, type Pod } from "./pod.js";

/** What one request needs, over HTTPS or WebSocket. */
export interface Credentials {
  readonly tls: TlsSettings;
  readonly headers: Record<string, string | string[]>;
}

/** How to reach the API server of one kubeconfig context. */
export class ClusterAccess {
  readonly context: string;
  /** With no trailing slash. It can have a path, so append to it. */
  readonly server: string;
  /** The cluster's `proxy-url`, which overrules the proxy variables. */
  readonly proxy: string | undefined;
  /** Whether this is the cluster and service account of the pod that the process runs in. */
  readonly isOwnPod: boolean;
  private readonly cluster: Entry;
  private readonly user: Entry;
  private issued: IssuedCredential | undefined;

  /** As in kubectl, the `pod` stands in for a kubeconfig that names no server. */
  constructor(config: Kubeconfig, context?: string, pod: Pod | undefined = findPod()) {
    this.context = context || config.currentContext || "";
    const ownPod = namesNoServer(config, this.context) ? pod : undefined;
    const { cluster, user } = ownPod ?? entriesOf(config, this.context);
    this.isOwnPod = ownPod !== undefined;
    this.cluster = cluster;
    this.user = user;
    this.server = serverOf(cluster);
    this.proxy = proxyOf(cluster, this.server);
  }

  /** Call it for every request: a token file is read again, and a plugin runs once its credential has expired. */
  async credentials(signal?: AbortSignal): Promise<Credentials> {
    // Like kubectl, send no credentials in clear text.
    if (this.server.startsWith("http:")) return { tls: {}, headers: this.impersonation() };

    const ca = await this.cluster.pem("certificate-authority");
    const insecure = this.cluster.flag("insecure-skip-tls-verify");
    if (ca && insecure) {
      throw this.cluster.invalid("insecure-skip-tls-verify", "false when there is a certificate authority");
    }

    const cert = await this.user.pem("client-certificate");
    const key = await this.user.pem("client-key", (text) => formatPem(readPrivateKey(text)));
    if (cert && !isKeyOf(cert, key)) {
      throw this.user.invalid("client-key", "the unencrypted key of its client certificate");
    }
    const own = await this.authorization();
    const issued = own || cert ? undefined : await this.issue(signal);
    const authorization = own ?? (issued?.token && this.bearer(issued.token));
    return {
      tls: {
        ca,
        cert: cert ?? issued?.cert,
        key: issued?.key ?? key,
        serverName: this.cluster.text("tls-server-name"),
        insecure,
      },
      headers: { ...this.impersonation(), ...(authorization && { authorization }) },
    };
  }

  /** Call it after a 401, so that the credential plugin runs again. */
  forget(): void {
    this.issued = undefined;
  }

  private async authorization(): Promise<string | undefined> {
    const token = await this.token();
    if (token) return this.bearer(token);
    const username = this.user.text("username");
    if (username) {
      return `Basic ${Buffer.from(`${username}:${this.user.text("password") ?? ""}`).toString("base64")}`;
    }

    const provider = this.user.child("auth-provider");
    if (provider.raw === undefined) return undefined;
    const idToken = provider.text("name") === "oidc" && provider.child("config").text("id-token");
    if (idToken) return this.bearer(idToken);
    throw this.user.invalid(
      "auth-provider",
      "replaced by an exec plugin, such as gke-gcloud-auth-plugin or kubelogin",
    );
  }

  /** As in kubectl, `token` stands in for a file that gives none, and no other credential does. */
  private async token(): Promise<string | undefined> {
    const inline = this.user.text("token");
    const stored = await this.user.file("tokenFile").catch((error: unknown) => {
      if (inline === undefined) throw error;
      return undefined;
    });
    const token = stored?.trim() || inline;
    if (token === undefined && stored !== undefined) {
      throw this.user.invalid("tokenFile", "a file that holds a token, but it is empty");
    }
    return token;
  }

  private bearer(token: string): string {
    if (!/^[ -~]+$/.test(token.trim())) throw this.user.invalid("The token", "one line of ASCII text");
    return `Bearer ${token.trim()}`;
  }

  private async issue(signal?: AbortSignal): Promise<IssuedCredential | undefined> {
    const exec = this.user.child("exec");
    if (exec.raw === undefined) return undefined;
    if (!this.issued || this.issued.expires <= Date.now()) {
      this.issued = await runExecPlugin(exec, this.cluster, signal);
    }
    return this.issued;
  }

  private impersonation(): Credentials["headers"] {
    const extra = this.user.child("as-user-extra");
    const headers: [string, string | string[]][] = [
      ["impersonate-user", this.user.text("as") ?? ""],
      ["impersonate-uid", this.user.text("as-uid") ?? ""],
      ["impersonate-group", this.user.texts("as-groups")],
    ];
    for (const key of extra.keys()) {
      headers.push([`impersonate-extra-${encodeURIComponent(key)}`, extra.texts(key)]);
    }
    return Object.fromEntries(
      headers
        .filter(([, value]) => value.length > 0)
        .map(([name, value]) => [name, Array.isArray(value) ? value.map(utf8Bytes) : utf8Bytes(value)]),
    );
  }
}

function proxyOf(cluster: Entry, server: string): string | undefined {
  const proxy = cluster.text("proxy-url");
  try {
    if (proxy) proxyFor(new URL(server), proxy);
    return proxy;
  } catch {
    throw cluster.invalid(
      "proxy-url",
      "an http://, https:// or socks5:// URL, such as http://proxy.example:3128",
    );
  }
}

/** The API server reads a header as UTF-8, while Node writes one byte for each character. */
function utf8Bytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

function isKeyOf(cert: string, key = ""): boolean {
  try {
    return new X509Certificate(cert).checkPrivateKey(createPrivateKey(key));
  } catch {
    return false;
  }
}
