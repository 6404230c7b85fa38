import { HttpError, jsonClient, parseJson, shape } from "terrasmith/http";
import type { WebSocket } from "ws";
import { clientOptionsOf, explainStatus } from "../../shared/kubernetes/api.js";
import type { ClusterAccess } from "../../shared/kubernetes/index.js";
import type { CallOptions, Exit, OutputListener, Session, Target } from "./target.js";
import { connectWebSocket, type Wording } from "./websocket/connect.js";
import { retryUntilOpen } from "./websocket/retry.js";
import { defaultTiming, type ExecFormat, type Timing, webSocketSession } from "./websocket/session.js";

export interface Pod {
  readonly namespace: string;
  readonly name: string;
  readonly container?: string;
}

// Every API server hands v4 straight to the kubelet. Its one lack, closing standard input, is never needed.
const protocol = "v4.channel.k8s.io";
const channels = { stdin: 0, stdout: 1, stderr: 2, status: 3 };

export class KubernetesTarget implements Target {
  readonly traits = { supervisor: "kubernetes" };
  readonly name: string;
  readonly shellTimeout: number | undefined;

  constructor(
    private readonly access: ClusterAccess,
    private readonly pod: Pod,
    private readonly timing: Timing = defaultTiming,
  ) {
    this.shellTimeout = timing.shell;
    this.name = `pod ${pod.namespace}/${pod.name}`;
  }

  async open(script: string, listener: OutputListener, options: CallOptions): Promise<Session> {
    const url = this.url("exec");
    for (const word of ["/bin/sh", "-c", script]) url.searchParams.append("command", word);
    for (const stream of ["stdin", "stdout", "stderr"]) url.searchParams.set(stream, "true");
    const { access, timing } = this;
    const { signal } = options;
    const connect = async (): Promise<WebSocket> => {
      const credentials = await access.credentials(signal);
      return connectWebSocket({
        url,
        protocol,
        ...credentials,
        ...this.wording("run a command in"),
        proxy: access.proxy,
        timeout: timing.request,
        signal,
      });
    };
    const attempt = (): Promise<WebSocket> =>
      connect().catch((error: unknown) => {
        if (!(error instanceof HttpError && error.status === 401)) throw error;
        access.forget();
        return connect();
      });
    return webSocketSession(
      await retryUntilOpen(attempt, options, timing),
      format(listener),
      timing.keepalive,
    );
  }

  async logs({ signal }: CallOptions): Promise<Map<string, Uint8Array>> {
    const client = jsonClient({ ...clientOptionsOf(this.access), retry: { attempts: 1 } });
    const options = {
      ...this.wording("give the log of"),
      headers: { accept: "*/*" },
      query: { tailLines: 20_000 },
      signal,
    };
    const reply = await client.request("GET", this.url("log").href, options).finally(client.close);
    const { namespace, name, container } = this.pod;
    const file = [this.access.context, namespace, name, container].filter(Boolean).join("_");
    return new Map([[`${file}.log`, reply.bytes]]);
  }

  private url(subresource: string): URL {
    const { namespace, name, container } = this.pod;
    const path = `namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}`;
    const url = new URL(`${this.access.server}/api/v1/${path}/${subresource}`);
    if (container) url.searchParams.set("container", container);
    return url;
  }

  private wording(action: string): Wording {
    return {
      summary: `${this.access.server} would not ${action} ${this.name}.`,
      explain: explainStatus,
      advice: ({ status }) =>
        status === 403 ? 'The user needs "get" and "create" on pods/exec.' : undefined,
    };
  }
}

function format(listener: OutputListener): ExecFormat {
  return {
    input: (data) => Buffer.concat([Buffer.of(channels.stdin), data]),
    heartbeat: Buffer.alloc(0),
    receive(message) {
      const data = message.subarray(1);
      if (message[0] === channels.stdout) listener("stdout", data);
      if (message[0] === channels.stderr) listener("stderr", data);
      return message[0] === channels.status && data.length > 0
        ? exitOf(parseJson(data.toString()))
        : undefined;
    },
  };
}

const text = shape.string().optional();
const statusShape = shape.object({
  status: text,
  message: text,
  causes: shape
    .list(shape.object({ reason: text, message: text }))
    .default([])
    .at("details", "causes"),
});

function exitOf(json: unknown): Exit {
  const unreadable = { lost: "the status was unreadable" };
  try {
    const { status, message, causes } = statusShape.read(json);
    if (status === "Success") return { code: 0 };
    const code = Number(causes.find(({ reason }) => reason === "ExitCode")?.message);
    if (code > 0) return { code };
    return message ? { lost: message, reported: true } : unreadable;
  } catch {
    return unreadable;
  }
}
