import { randomUUID } from "node:crypto";
import { untilAborted } from "../../../shared/signals.js";
import type { CallOptions, Exit, OutputListener, Session, StreamName, Target } from "../target.js";
import { Gate } from "./gate.js";
import { encodeLine } from "./quote.js";

// The only command line a target ever sees. The program follows on standard input, so no secret shows in
// `ps` or an audit log, and a program cut short lacks its newline and never runs.
const bootstrap = 'IFS= read -r enos_line && eval "$(printf %b "$enos_line")"';

export interface Program extends CallOptions {
  /** POSIX shell text. The folder that it names in `$enos_dir`, if any, is removed however it ends. */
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
  const marker = `@${randomUUID()}`;
  const finished = new AbortController();
  const gate = (stream: StreamName): Gate =>
    new Gate(
      marker,
      (data) => program.listener(stream, data),
      () => finished.abort(),
    );
  const gates = { stdout: gate("stdout"), stderr: gate("stderr") };
  const session = await target.open(bootstrap, (stream, data) => gates[stream].push(data), program);
  // Nomad holds an exit status back for as long as standard input is open.
  finished.signal.onabort = () => session.endInput?.();
  const converse = async (): Promise<Exit> => {
    program.signal.throwIfAborted();
    await session.write(encodeLine(Buffer.from(prologue(marker) + program.text(session))));
    await program.feed?.(session);
    return session.exit;
  };

  try {
    const exit = await untilAborted(converse(), program.signal);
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
    gates.stdout.flush();
    gates.stderr.flush();
  }
}

function prologue(marker: string): string {
  return `printf ${marker}; printf ${marker} >&2
enos_dir=
trap '[ -z "$enos_dir" ] || rm -rf "$enos_dir"; printf ${marker}' EXIT
trap 'exit 143' HUP INT TERM PIPE
`;
}

export function succeeded(exit: Exit): boolean {
  return "code" in exit && exit.code === 0;
}

export function describeExit(exit: Exit): string {
  if ("code" in exit) return `exited with status ${exit.code}`;
  if ("signal" in exit) return `was ended by ${exit.signal}`;
  return `was cut off, and no exit status arrived (${exit.lost})`;
}
