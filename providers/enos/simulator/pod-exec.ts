import type { WebSocket } from "ws";
import { exitCode, type Machine } from "./machine.js";
import { feed } from "./upgrades.js";

/** A kubelet's side of `v4.channel.k8s.io`: the first byte of each message names its stream. */
export async function execInPod(
  machine: Machine,
  socket: WebSocket,
  command: string[],
  hasInput: boolean,
  idleTimeout = 4 * 60 * 60 * 1000,
): Promise<void> {
  // Any message, even an empty one, puts the runtime's idle limit off. A ping does not.
  const idle = setTimeout(() => socket.terminate(), idleTimeout).unref();
  socket.on("message", () => idle.refresh()).once("close", () => clearTimeout(idle));
  const send = (stream: number, data: Buffer | string): void => {
    idle.refresh();
    socket.send(Buffer.concat([Buffer.of(stream), Buffer.from(data)]));
  };
  const child = machine.start(command);
  // A kubelet announces the session with an empty message.
  send(1, "");
  if (child.pid === undefined) {
    const message = `Internal error occurred: error executing command in container: no such file: ${command[0]}`;
    send(3, JSON.stringify({ metadata: {}, status: "Failure", message, reason: "InternalError", code: 500 }));
    return socket.close(1000);
  }
  child.stdout.on("data", (data: Buffer) => send(1, data));
  child.stderr.on("data", (data: Buffer) => send(2, data));
  if (!hasInput) child.stdin.end();
  socket.on(
    "message",
    (message: Buffer) => message[0] === 0 && feed(socket, child.stdin, message.subarray(1)),
  );
  socket.once("close", () => child.stdin.end());

  const code = await exitCode(child);
  const failure = {
    status: "Failure",
    message: `command terminated with non-zero exit code: ${code}`,
    reason: "NonZeroExitCode",
    details: { causes: [{ reason: "ExitCode", message: String(code) }] },
  };
  send(3, JSON.stringify({ metadata: {}, ...(code === 0 ? { status: "Success" } : failure) }));
  socket.close(1000);
}
