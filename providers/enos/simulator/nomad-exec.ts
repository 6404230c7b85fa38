import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { WebSocket } from "ws";
import { booleanAt, parseJson, stringAt } from "../../shared/simulator/json.js";
import { exitCode } from "./machine.js";
import { feed } from "./upgrades.js";

/** A task driver's side of an exec session. */
export type Driver = (socket: WebSocket, child: ChildProcessWithoutNullStreams) => Promise<void>;

const streams = ["stdout", "stderr"] as const;
/** gRPC's default, which holds between the agent and an executor. */
const maxMessageBytes = 4 * 1024 * 1024;

/** `exec`, `raw_exec` and `java`: the exit waits until input is closed or can no longer be written. */
export const execDriver: Driver = async (socket, child) => {
  for (const stream of streams) {
    child[stream].on("data", (data: Buffer) => send(socket, { [stream]: { data: data.toString("base64") } }));
    child[stream].once("end", () => send(socket, { [stream]: { close: true } }));
  }
  const inputEnded = new Promise<void>((resolve) => {
    const end = (): void => resolve(void child.stdin.end());
    socket.once("close", end);
    onInput(socket, end, (data) => {
      if (data.length > maxMessageBytes) return socket.close(1011, "grpc: received message larger than max");
      feed(socket, child.stdin, data);
      if (child.stdin.destroyed) end();
    });
  });
  const code = await exitCode(child);
  await inputEnded;
  exit(socket, code);
};

/** `docker`: output is relayed a kilobyte at a time, and a backlog is dropped once the process has ended. */
export const dockerDriver: Driver = async (socket, child) => {
  const backlog: unknown[] = [];
  for (const stream of streams) {
    child[stream].on("data", (data: Buffer) => {
      for (let at = 0; at < data.length; at += 1024) {
        backlog.push({ [stream]: { data: data.toString("base64", at, at + 1024) } });
      }
    });
  }
  const relay = (count: number): void => {
    for (const frame of backlog.splice(0, count)) send(socket, frame);
  };
  const relaying = setInterval(relay, 1, 4);

  let isClosed = false;
  let wroteAfterClose = false;
  const end = (): void => {
    isClosed = true;
    child.stdin.end();
  };
  socket.once("close", end);
  onInput(socket, end, (data) => {
    if (isClosed) wroteAfterClose = true;
    else feed(socket, child.stdin, data);
  });

  const code = await exitCode(child);
  clearInterval(relaying);
  relay(64);
  for (const stream of streams) send(socket, { [stream]: { close: true } });
  // That error takes the place of the exit, and the agent passes it over as an ordinary close.
  if (wroteAfterClose) socket.close();
  else exit(socket, code);
};

function onInput(socket: WebSocket, onClose: () => void, onData: (data: Buffer) => void): void {
  socket.on("message", (message: Buffer) => {
    const frame = parseJson(message.toString());
    const data = stringAt(frame, "stdin", "data");
    if (data) onData(Buffer.from(data, "base64"));
    if (booleanAt(frame, "stdin", "close")) onClose();
  });
}

function send(socket: WebSocket, frame: unknown): void {
  socket.send(JSON.stringify(frame));
}

function exit(socket: WebSocket, code: number): void {
  send(socket, { exited: true, result: code === 0 ? {} : { exit_code: code } });
  socket.close(1000);
}
