import type { ServerHttp2Session } from "node:http2";
import { messageOf } from "../async/message.js";
import { definitionOf, type Plugin } from "../define/definitions.js";
import { mask } from "../lifecycle/runtime/secrets.js";
import { Session } from "../lifecycle/runtime/session.js";
import { type Method, serveCall } from "./grpc.js";
import { createPluginServer, listen, windowBytes } from "./listen.js";
import { findMethod } from "./methods.js";
import { guardStdout, maskStrayOutput, writeLog, writeStdout } from "./stdout.js";

export const magicCookie = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

export interface ServeOptions {
  /** The provider's source address. Serves a debugger's session instead of being run by Terraform. */
  readonly reattach?: string | undefined;
}

/** Runs the process as a provider, until Terraform ends it. */
export function serve(plugin: Plugin, { reattach }: ServeOptions = {}): void {
  guardStdout();
  if (reattach === undefined && process.env.TF_PLUGIN_MAGIC_COOKIE !== magicCookie) {
    process
      .getBuiltinModule("node:fs")
      .writeSync(2, "This is a provider for Terraform and OpenTofu, which start it themselves.\n");
    process.exit(1);
  }
  start(plugin, reattach).catch((error: unknown) => {
    // Of a provider that fails to start, Terraform shows only the first line of stdout.
    writeStdout(`The provider could not start: ${messageOf(error)}`);
    process.exit(1);
  });
}

async function start(plugin: Plugin, reattach: string | undefined): Promise<void> {
  const definition = definitionOf(plugin);
  const { env } = process;
  if (env.PLUGIN_PROTOCOL_VERSIONS?.split(",").includes("6") === false) {
    throw new Error("it needs Terraform 1.0 or later, or OpenTofu");
  }
  // Terraform drops a provider's log unless one of these asks for it.
  const log = reattach !== undefined || env.TF_LOG_PROVIDER || env.TF_LOG ? writeLog : undefined;
  const sessions = new Set<Session>();
  const openSession = (): Session => {
    const session = new Session(definition, { env, log });
    sessions.add(session);
    return session;
  };
  const maskAll = (text: string): string =>
    mask(
      text,
      [...sessions].flatMap(({ activeSecrets }) => [...activeSecrets]),
    );
  maskStrayOutput(maskAll);
  survive((error) =>
    writeLog({
      level: "error",
      message: maskAll(`Uncaught: ${error instanceof Error ? error.stack : String(error)}`),
      fields: {},
    }),
  );

  const exit = async (): Promise<never> => {
    await Promise.all([...sessions].map((session) => session.close()));
    return process.exit(0);
  };
  const shutDown: Method = async () => (reattach === undefined ? exit() : new Uint8Array());
  // A debugger's process serves every configuration of the provider, each on a connection of its own.
  const shared = reattach === undefined ? openSession() : undefined;
  const { server, certificate } = createPluginServer(shared && env.PLUGIN_CLIENT_CERT);
  let latest: ServerHttp2Session | undefined;
  server.on("session", (connection: ServerHttp2Session) => {
    latest = connection;
    const session = shared ?? openSession();
    if (!shared) connection.on("close", () => session.close().then(() => sessions.delete(session)));
    connection.setLocalWindowSize(windowBytes);
    connection.on("stream", (stream, { ":path": path = "" }) => {
      serveCall(stream, path === "/plugin.GRPCController/Shutdown" ? shutDown : findMethod(session, path));
    });
  });

  const { network, address } = await listen(server);
  // A cancelled job signals the whole process group, and Terraform is still there to be told what was made.
  process.on("SIGTERM", () => {
    if (!shared || !latest || latest.destroyed) return exit();
    shared.stop();
    return latest.on("close", exit);
  });
  if (reattach === undefined) {
    // Ctrl-C reaches the whole process group, and Terraform then asks for a stop that saves state.
    process.on("SIGINT", () => {});
    exitWithParent();
    writeStdout(`1|6|${network}|${address}|grpc|${certificate}`);
    return;
  }
  process.on("SIGINT", exit);
  const attachment = {
    Protocol: "grpc",
    ProtocolVersion: 6,
    Pid: process.pid,
    Test: true,
    Addr: { Network: network, String: address },
  };
  writeStdout(`TF_REATTACH_PROVIDERS='${JSON.stringify({ [reattach]: attachment })}'`);
}

/** A crash would lose the state of every operation under way, for a fault in only one of them. */
function survive(report: (error: unknown) => void): void {
  process.on("uncaughtException", report).on("unhandledRejection", report);
}

function exitWithParent(): void {
  const parent = process.ppid;
  setInterval(() => {
    try {
      // Unix gives an orphan a new parent. Windows does not, so the old one is asked after.
      if (process.ppid !== parent) process.exit(1);
      if (process.platform === "win32") process.kill(parent, 0);
    } catch {
      process.exit(1);
    }
  }, 200).unref();
}
