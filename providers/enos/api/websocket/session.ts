import type { WebSocket } from "ws";
import type { Exit, Session } from "../target.js";

export interface Timing {
  readonly request: number;
  /** A peer is given up on after four intervals without a sign of life. */
  readonly keepalive: number;
  readonly retryDelay: number;
}

export const defaultTiming: Timing = { request: 30_000, keepalive: 10_000, retryDelay: 1000 };

/** One service's messages. */
export interface Dialect {
  input(data: Uint8Array): Uint8Array | string;
  readonly endOfInput?: string;
  readonly heartbeat?: string;
  /** Passes output on, and returns the exit when it has come. */
  receive(message: Buffer): Exit | undefined;
}

export function webSocketSession(socket: WebSocket, dialect: Dialect, keepalive: number): Session {
  const { endOfInput, heartbeat } = dialect;
  let outcome: Exit | undefined;
  let unanswered = 0;
  const alive = (): void => {
    unanswered = 0;
  };
  const finish = (exit: Exit): void => {
    outcome ??= exit;
    socket.terminate();
  };

  const pinger = setInterval(() => {
    if (++unanswered > 3) return finish({ lost: "the server stopped answering pings" });
    socket.ping();
    if (heartbeat) socket.send(heartbeat);
  }, keepalive);
  socket.on("pong", alive);
  socket.on("error", (error) => finish({ lost: error.message }));
  socket.on("message", (message: Buffer) => {
    alive();
    const exit = dialect.receive(message);
    if (exit) finish(exit);
  });
  const exit = new Promise<Exit>((resolve) => {
    socket.once("close", (_code, reason) => {
      clearInterval(pinger);
      resolve(outcome ?? { lost: reason.toString() || "the connection was closed" });
    });
  });
  socket.resume();

  return {
    exit,
    write: (data) =>
      new Promise((resolve) => {
        // During an upload a ping queues behind the data, so progress counts as an answer.
        socket.send(dialect.input(data), () => resolve(alive()));
      }),
    endInput: endOfInput === undefined ? undefined : () => socket.send(endOfInput),
    close: () => socket.terminate(),
  };
}
