import { WebSocket } from "ws";
import { describeReply, HttpClient, type HttpReply } from "../../shared/http/client.js";
import { booleanAt, numberAt, parseJson, stringAt } from "../../shared/http/json.js";
import type { TlsSettings } from "../../shared/net/transport.js";
import { type CallOptions, type OutputListener, type Session, SettingError, type Target } from "./target.js";
import { connectWebSocket } from "./websocket/connect.js";
import { RefusedError, retryUntilOpen } from "./websocket/retry.js";
import { defaultTiming, type ExecFormat, type Timing, webSocketSession } from "./websocket/session.js";

export interface NomadTask {
  readonly address: string;
  readonly token?: string;
  /** An allocation's ID, or the start of one. */
  readonly allocation: string;
  readonly task: string;
  readonly tls: TlsSettings;
}

interface Allocation {
  readonly id: string;
  readonly name: string;
  readonly namespace: string;
}

const policyViolation = 1008;

export class NomadTarget implements Target {
  readonly kind = "nomad";
  readonly name: string;
  readonly shellTimeout: number | undefined;
  private readonly http: HttpClient;
  private readonly headers: Record<string, string>;
  private allocation: Allocation | undefined;

  constructor(
    private readonly settings: NomadTask,
    private readonly timing: Timing = defaultTiming,
  ) {
    this.shellTimeout = timing.shell;
    this.name = `task ${settings.task} of allocation ${settings.allocation}`;
    this.http = new HttpClient({ tls: settings.tls, timeout: timing.request });
    this.headers = settings.token ? { "x-nomad-token": settings.token } : {};
  }

  async open(script: string, listener: OutputListener, options: CallOptions): Promise<Session> {
    const { headers, settings, timing } = this;
    const { signal } = options;
    const attempt = async (): Promise<WebSocket> => {
      const { id, namespace } = await this.find(signal);
      const command = JSON.stringify(["sh", "-c", script]);
      const url = this.url(`client/allocation/${id}/exec`, {
        namespace,
        task: settings.task,
        tty: "false",
        command,
      });
      const outcome = await connectWebSocket({
        url,
        headers,
        tls: settings.tls,
        timeout: timing.request,
        signal,
      });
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
    const { id, name, namespace } = await this.find(signal);
    const { task } = this.settings;
    const end = { origin: "end", offset: String(8 * 1024 * 1024) };
    const url = this.url(`client/fs/logs/${id}`, { namespace, task, type: "stdout", plain: "true", ...end });
    const reply = await this.http.request({ url, headers: this.headers, signal });
    if (reply.status !== 200) throw this.refusal("give the log of", reply);
    return new Map([[`${namespace}_${name}_${task}.log`, reply.bytes]]);
  }

  private async find(signal: AbortSignal): Promise<Allocation> {
    if (this.allocation) return this.allocation;
    const wanted = this.settings.allocation.toLowerCase();
    // Nomad searches by whole bytes, so it refuses an odd number of digits.
    const prefix = wanted.replaceAll("-", "").length % 2 === 0 ? wanted : wanted.slice(0, -1);
    const url = this.url("allocations", { prefix, namespace: "*" });
    const reply = await this.http.request({ url, headers: this.headers, signal });
    if (reply.status !== 200 || !Array.isArray(reply.json)) throw this.refusal("look up", reply);

    const matches = reply.json.filter((entry) => stringAt(entry, "ID")?.startsWith(wanted));
    if (matches.length !== 1) {
      const advice =
        matches.length > 1 ? "Give more of the ID." : "Check the ID, and that secret_id may read its job.";
      throw new SettingError(`${matches.length} allocations start with "${wanted}". ${advice}`);
    }
    const field = (name: string): string => stringAt(matches[0], name) ?? "";
    this.allocation = {
      id: encodeURIComponent(field("ID")),
      name: field("Name"),
      namespace: field("Namespace"),
    };
    return this.allocation;
  }

  private url(path: string, query: Record<string, string>): URL {
    return new URL(`${this.settings.address.replace(/\/+$/, "")}/v1/${path}?${new URLSearchParams(query)}`);
  }

  private refusal(action: string, reply: HttpReply): RefusedError {
    // Nomad's own errors are one line of plain text.
    const isOwn = reply.status >= 400 && /^[^<{\n]{1,300}$/.test(reply.text.trim());
    const cause = isOwn ? `${reply.status} ${reply.text.trim()}` : describeReply(reply);
    const advice = reply.status === 403 ? " Check secret_id: it needs read-job and alloc-exec." : "";
    return new RefusedError(
      `Nomad at ${this.url("", {}).origin} would not ${action} ${this.name}: ${cause}.${advice}`,
      reply,
    );
  }
}

function format(listener: OutputListener): ExecFormat {
  return {
    input: (data) => JSON.stringify({ stdin: { data: Buffer.from(data).toString("base64") } }),
    endOfInput: JSON.stringify({ stdin: { close: true } }),
    heartbeat: "{}",
    // The agent upgrades before it checks anything. Its other errors may be a broken link to the node.
    closed: (code, reason) =>
      code === policyViolation || /Permission denied|task not found/.test(reason)
        ? { lost: reason, reported: true }
        : undefined,
    receive(message) {
      const frame = parseJson(message.toString());
      for (const stream of ["stdout", "stderr"] as const) {
        const data = stringAt(frame, stream, "data");
        if (data) listener(stream, Buffer.from(data, "base64"));
      }
      // Nomad leaves a zero out.
      return booleanAt(frame, "exited") ? { code: numberAt(frame, "result", "exit_code") ?? 0 } : undefined;
    },
  };
}
