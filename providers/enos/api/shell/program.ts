import { randomUUID } from "node:crypto";
import { abortable } from "../abortable.js";
import type { CallOptions, Exit, OutputListener, Session, StreamName, Target } from "../target.js";
import { encodeLine } from "./quote.js";

// The only command line a target ever sees. The program follows on standard input, so no secret shows in
// `ps` or an audit log, and a program cut short lacks its newline and never runs.
const bootstrap = 'IFS= read -r enos_line && eval "$(printf %b "$enos_line")"';
const maxPreamble = 4096;

export interface Program extends CallOptions {
  /** POSIX shell text. */
  readonly text: (session: Session) => string;
  /** Gets what the program prints, and nothing that start-up files printed before it. */
  readonly listener: OutputListener;
  /** Sends whatever the program reads. */
  readonly feed?: (session: Session) => Promise<void>;
  /** Runs on an interrupt, before the session is closed. */
  readonly stop?: (session: Session) => Promise<void>;
}

/** Runs a shell program on the target, in one session. */
export async function runProgram(target: Target, program: Program): Promise<Exit> {
  const marker = `enos-${randomUUID()}`;
  const gates = { stdout: new Gate(marker), stderr: new Gate(marker) };
  const hear = (stream: StreamName, data: Buffer): void => {
    const own = gates[stream].pass(data);
    if (own.length > 0) program.listener(stream, own);
  };
  const session = await target.open(bootstrap, hear, program);
  const converse = async (): Promise<Exit> => {
    program.signal.throwIfAborted();
    const text = `printf ${marker}; printf ${marker} >&2\n${program.text(session)}`;
    await session.write(encodeLine(Buffer.from(text)));
    await program.feed?.(session);
    return session.exit;
  };

  try {
    const exit = await abortable(converse(), program.signal);
    if (gates.stdout.isOpen || "lost" in exit) return exit;
    const said = `${gates.stdout.preamble}\n${gates.stderr.preamble}`.trim();
    throw new Error(
      `No shell started on ${target.name}: the session ${describeExit(exit)}. ` +
        `It needs a POSIX shell at /bin/sh, and an account that may run commands.${said && ` It said:\n${said}`}`,
    );
  } catch (error) {
    if (program.signal.aborted) await program.stop?.(session);
    throw error;
  } finally {
    session.close();
  }
}

export function succeeded(exit: Exit): boolean {
  return "code" in exit && exit.code === 0;
}

export function describeExit(exit: Exit): string {
  if ("code" in exit) return `exited with status ${exit.code}`;
  if ("signal" in exit) return `was ended by ${exit.signal}`;
  return `was cut off, and no exit status arrived (${exit.lost})`;
}

/** Holds a stream back until a marker has gone by. */
class Gate {
  isOpen = false;
  preamble: Buffer = Buffer.alloc(0);
  private readonly marker: string;

  constructor(marker: string) {
    this.marker = marker;
  }

  pass(data: Buffer): Buffer {
    if (this.isOpen) return data;
    const seen = Buffer.concat([this.preamble, data]);
    const at = seen.indexOf(this.marker);
    this.isOpen = at >= 0;
    this.preamble = this.isOpen ? Buffer.alloc(0) : seen.subarray(-maxPreamble);
    return seen.subarray(this.isOpen ? at + this.marker.length : seen.length);
  }
}
