import { WebSocket } from "ws";
import { listAt, parseJson, stringAt } from "../../shared/http/json.js";
import { describeReply, type HttpReply } from "../../shared/http/reply.js";
import type { ClusterAccess } from "../../shared/kubernetes/index.js";
import type { CallOptions, Exit, OutputListener, Session, Target } from "./target.js";
import { connectWebSocket } from "./websocket/connect.js";
import { RefusedError, retryUntilOpen } from "./websocket/retry.js";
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
  readonly kind = "kubernetes";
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
    const connect = async (): Promise<WebSocket | HttpReply> => {
      const credentials = await access.credentials(signal);
      return connectWebSocket({
        url,
        protocol,
        ...credentials,
        proxy: access.proxy,
        timeout: timing.request,
        signal,
      });
    };
    const attempt = async (): Promise<WebSocket> => {
      let outcome = await connect();
      if (!(outcome instanceof WebSocket) && outcome.status === 401) {
        access.forget();
        outcome = await connect();
      }
      if (outcome instanceof WebSocket) return outcome;
      throw this.refusal("run a command in", outcome);
    };
    return webSocketSession(
      await retryUntilOpen(attempt, options, timing),
      format(listener),
      timing.keepalive,
    );
  }

  async logs({ signal }: CallOptions): Promise<Map<string, Uint8Array>> {
    const { HttpClient } = await import("../../shared/http/client.js");
    const { tls, headers } = await this.access.credentials(signal);
    const http = new HttpClient({ tls, proxy: this.access.proxy });
    const url = this.url("log");
    url.searchParams.set("tailLines", "20000");
    const reply = await http.request({ url, headers, signal });
    if (reply.status !== 200) throw this.refusal("give the log of", reply);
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

  private refusal(action: string, reply: HttpReply): RefusedError {
    const isStatus = stringAt(reply.json, "kind") === "Status";
    const cause = isStatus ? `${reply.status} ${stringAt(reply.json, "message")}` : describeReply(reply);
    const advice = reply.status === 403 ? ' The user needs "get" and "create" on pods/exec.' : "";
    return new RefusedError(
      `${this.access.server} would not ${action} ${this.name}: ${cause}.${advice}`,
      reply,
    );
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

function exitOf(status: unknown): Exit {
  if (stringAt(status, "status") === "Success") return { code: 0 };
  const cause = listAt(status, "details", "causes").find((entry) => stringAt(entry, "reason") === "ExitCode");
  const code = Number(stringAt(cause, "message"));
  if (code > 0) return { code };
  const message = stringAt(status, "message");
  return message ? { lost: message, reported: true } : { lost: "the status was unreadable" };
}
