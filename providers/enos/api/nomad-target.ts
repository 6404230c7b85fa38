import {
  type Explanation,
  type Infer,
  type JsonClient,
  jsonClient,
  parseJson,
  path,
  type Reply,
  shape,
  type TlsSettings,
} from "terrasmith/http";
import type { WebSocket } from "ws";
import { type CallOptions, type OutputListener, type Session, SettingError, type Target } from "./target.js";
import { connectWebSocket, type Wording } from "./websocket/connect.js";
import { retryUntilOpen } from "./websocket/retry.js";
import { defaultTiming, type ExecFormat, type Timing, webSocketSession } from "./websocket/session.js";

export interface NomadTask {
  readonly address: string;
  readonly token?: string;
  /** An allocation's ID, or the start of one. */
  readonly allocation: string;
  readonly task: string;
  readonly tls: TlsSettings;
}

const allocationShape = shape.object({
  id: shape.string().at("ID"),
  name: shape.string().default("").at("Name"),
  namespace: shape.string().default("").at("Namespace"),
});

type Allocation = Infer<typeof allocationShape>;

const data = shape.object({ data: shape.string().optional() }).optional();
const frameShape = shape.object({
  stdout: data,
  stderr: data,
  exited: shape.boolean().optional(),
  // Nomad leaves a zero out.
  code: shape.integer().default(0).at("result", "exit_code"),
});

const policyViolation = 1008;

export class NomadTarget implements Target {
  readonly traits = {
    supervisor: "nomad",
    // The docker driver does.
    dropsLateOutput: true,
    right: "a secret_id with alloc-exec (on raw_exec, alloc-node-exec too)",
  };
  readonly name: string;
  readonly shellTimeout: number | undefined;
  private readonly client: JsonClient;
  private readonly headers: Record<string, string>;
  private allocation: Allocation | undefined;

  constructor(
    private readonly settings: NomadTask,
    private readonly timing: Timing = defaultTiming,
  ) {
    this.shellTimeout = timing.shell;
    this.name = `task ${settings.task} of allocation ${settings.allocation}`;
    this.headers = settings.token ? { "x-nomad-token": settings.token } : {};
    const { address: url, tls } = settings;
    // A look-up is repeated together with the handshake that follows it.
    this.client = jsonClient({
      url,
      tls,
      headers: this.headers,
      timeout: timing.request,
      retry: { attempts: 1 },
    });
  }

  async open(script: string, listener: OutputListener, options: CallOptions): Promise<Session> {
    const { headers, settings, timing } = this;
    const { signal } = options;
    const attempt = async (): Promise<WebSocket> => {
      const { id, namespace } = await this.find(signal);
      const command = JSON.stringify(["sh", "-c", script]);
      const url = this.url(path`client/allocation/${id}/exec`, {
        namespace,
        task: settings.task,
        tty: "false",
        command,
      });
      return connectWebSocket({
        ...this.wording("run a command in"),
        url,
        headers,
        tls: settings.tls,
        timeout: timing.request,
        signal,
      });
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
    const reply = await this.client.request("GET", path`/v1/client/fs/logs/${id}`, {
      ...this.wording("give the log of"),
      query: { namespace, task, type: "stdout", plain: true, ...end },
      signal,
    });
    return new Map([[`${namespace}_${name}_${task}.log`, reply.bytes]]);
  }

  private async find(signal: AbortSignal): Promise<Allocation> {
    if (this.allocation) return this.allocation;
    const wanted = this.settings.allocation.toLowerCase();
    // Nomad searches by whole bytes, so it refuses an odd number of digits.
    const prefix = wanted.replaceAll("-", "").length % 2 === 0 ? wanted : wanted.slice(0, -1);
    const found = await this.client.get("/v1/allocations", {
      ...this.wording("look up"),
      query: { prefix, namespace: "*" },
      shape: shape.list(allocationShape),
      signal,
    });
    const matches = found.filter(({ id }) => id.startsWith(wanted));
    const [only, another] = matches;
    if (!only || another) {
      const advice = another ? "Give more of the ID." : "Check the ID, and that secret_id may read its job.";
      throw new SettingError(`${matches.length} allocations start with "${wanted}". ${advice}`);
    }
    this.allocation = only;
    return only;
  }

  private url(path: string, query: Record<string, string>): URL {
    return new URL(`${this.settings.address.replace(/\/+$/, "")}/v1/${path}?${new URLSearchParams(query)}`);
  }

  private wording(action: string): Wording {
    return {
      summary: `Nomad at ${this.url("", {}).origin} would not ${action} ${this.name}.`,
      explain,
      advice: ({ status }) =>
        status === 403 ? "Check secret_id: it needs read-job and alloc-exec." : undefined,
    };
  }
}

/** Nomad's own errors are one line of plain text. */
function explain({ text }: Reply): Explanation | undefined {
  return /^[^<{\n]{1,300}$/.test(text.trim()) ? { message: text } : undefined;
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
      const frame = readFrame(message.toString());
      if (!frame) return { lost: "the agent sent a frame that was unreadable" };
      for (const stream of ["stdout", "stderr"] as const) {
        const data = frame[stream]?.data;
        if (data) listener(stream, Buffer.from(data, "base64"));
      }
      return frame.exited ? { code: frame.code } : undefined;
    },
  };
}

/** An exit code of another type must not read as 0. A message that is not JSON says nothing. */
function readFrame(text: string): Infer<typeof frameShape> | undefined {
  try {
    return frameShape.read(parseJson(text) ?? {});
  } catch {
    return undefined;
  }
}
