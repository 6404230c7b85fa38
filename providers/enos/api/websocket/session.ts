import type { WebSocket } from "ws";
import { everyInterval } from "../../../shared/net/signals.js";
import { watchSilence } from "../silence.js";
import type { Exit, Session } from "../target.js";

export interface Timing {
  readonly request: number;
  /** A peer is given up on after four intervals without a sign of life. */
  readonly keepalive: number;
  readonly retryDelay: number;
  /** For the shell to answer. */
  readonly shell?: number;
}

export const defaultTiming: Timing = { request: 30_000, keepalive: 10_000, retryDelay: 1000 };

/** Nomad passes each message on over gRPC, which takes 4 MiB at most. */
const maxInputBytes = 1024 * 1024;

/** How one service frames the input, output and exit status of a command. */
export interface ExecFormat {
  input(data: Uint8Array): Uint8Array | string;
  readonly endOfInput?: string;
  /** Pings do not put off a service's idle limit. */
  readonly heartbeat: Uint8Array | string;
  /** Explains a close that came without an exit, if the service chose it. */
  closed?(code: number, reason: string): Exit | undefined;
  /** Passes output on, and returns the exit when it has come. */
  receive(message: Buffer): Exit | undefined;
}

/** Runs a command over an open socket, and keeps it alive for as long as the server answers. */
export function webSocketSession(socket: WebSocket, format: ExecFormat, keepalive: number): Session {
  const { endOfInput, heartbeat } = format;
  let outcome: Exit | undefined;
  let inputEnded = false;
  const finish = (exit: Exit): void => {
    outcome ??= exit;
    socket.terminate();
  };

  const silence = watchSilence(keepalive, () => finish({ lost: "the server stopped answering pings" }));
  const stopPinging = everyInterval(keepalive, () => {
    socket.ping();
    socket.send(heartbeat);
  });
  socket.on("pong", silence.heard);
  socket.on("error", (error) => finish({ lost: error.message }));
  socket.on("message", (message: Buffer) => {
    silence.heard();
    const exit = format.receive(message);
    if (exit) finish(exit);
  });
  const exit = new Promise<Exit>((resolve) => {
    socket.once("close", (code, said) => {
      stopPinging();
      silence.stop();
      const reason = said.toString();
      resolve(outcome ?? format.closed?.(code, reason) ?? { lost: reason || "the connection was closed" });
    });
  });
  socket.resume();

  // During an upload a ping queues behind the data, so progress counts as an answer.
  const send = (data: Uint8Array): Promise<void> =>
    new Promise((resolve) => socket.send(format.input(data), () => resolve(silence.heard())));
  const endInput = (message: string): void => {
    if (!inputEnded) socket.send(message);
    inputEnded = true;
  };

  return {
    exit,
    async write(data) {
      // Nomad's docker driver answers late input with an error, in the place of the exit status.
      if (inputEnded) return;
      // Queued all at once, so that no other write lands between the pieces.
      const pieces: Promise<void>[] = [];
      for (let at = 0; at < data.length; at += maxInputBytes) {
        pieces.push(send(data.subarray(at, at + maxInputBytes)));
      }
      await Promise.all(pieces);
    },
    endInput: endOfInput === undefined ? undefined : () => endInput(endOfInput),
    close() {
      // Nomad leaves a command's input open when the socket closes, and whatever reads it would wait for ever.
      if (endOfInput === undefined || inputEnded) socket.terminate();
      else socket.send(endOfInput, () => socket.terminate());
    },
  };
}
