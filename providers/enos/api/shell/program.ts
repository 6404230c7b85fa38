import { randomUUID } from "node:crypto";
import { untilAborted } from "terrasmith";
import type { CallOptions, Exit, OutputListener, Session, StreamName, Target } from "../target.js";
import { MarkerFilter } from "./marker-filter.js";
import { encodeLine } from "./quote.js";

// The only command line a target ever sees. The program follows on standard input, so no secret shows in
// `ps` or an audit log, and a program cut short lacks its newline and never runs.
const bootstrap = 'IFS= read -r enos_line && eval "$(printf %b "$enos_line")"';

export interface Program extends CallOptions {
  /**
   * POSIX shell text, which must leave the shell's own streams as they are. The folder that it names in
   * `$enos_dir`, if any, is removed however it ends.
   */
  readonly text: (session: Session) => string;
  /** Gets what the program prints, and nothing that start-up files printed before it. */
  readonly listener: OutputListener;
  /** Its exit status says all, so the end of its output may go missing. */
  readonly isSilent?: boolean;
  /** Sends whatever the program reads. */
  readonly feed?: (session: Session) => Promise<void>;
  /** Runs on an interrupt, before the session is closed. */
  readonly stop?: (session: Session) => Promise<void>;
}

/** Runs a shell program on the target, in one session. */
export async function runProgram(target: Target, program: Program): Promise<Exit> {
  const marker = `@${randomUUID()}`;
  const finished = new AbortController();
  const filter = (stream: StreamName): MarkerFilter =>
    new MarkerFilter(
      marker,
      (data) => program.listener(stream, data),
      () => filters.stdout.isDone && filters.stderr.isDone && finished.abort(),
    );
  const filters = { stdout: filter("stdout"), stderr: filter("stderr") };
  const session = await target.open(bootstrap, (stream, data) => filters[stream].push(data), program);
  // Nomad holds an exit status back for as long as standard input is open.
  finished.signal.onabort = () => session.endInput?.();
  const converse = async (): Promise<Exit> => {
    program.signal.throwIfAborted();
    const lingers = target.kind === "nomad" && !program.isSilent;
    await session.write(encodeLine(Buffer.from(prologue(marker, lingers) + program.text(session))));
    await program.feed?.(session);
    return session.exit;
  };

  try {
    const exit = await untilAborted(converse(), program.signal);
    if (!filters.stdout.isOpen && (!("lost" in exit) || exit.reported)) {
      throw noShell(target, exit, `${filters.stdout.preamble}\n${filters.stderr.preamble}`.trim());
    }
    // An exit status can overtake the output, and a connection can break between the two.
    const outputCut = Object.values(filters).some(({ isOpen, isDone }) => isOpen && !isDone);
    return succeeded(exit) && outputCut && !program.isSilent ? { code: 0, outputCut } : exit;
  } catch (error) {
    if (program.signal.aborted) await program.stop?.(session);
    throw error;
  } finally {
    session.close();
    filters.stdout.flush();
    filters.stderr.flush();
  }
}

// Nomad's docker driver drops the output that is still on its way when a process ends. A shell that `lingers`
// waits for the end of its input, which is sent once both closing markers have arrived.
function prologue(marker: string, lingers: boolean): string {
  const mark = `printf ${marker}; printf ${marker} >&2`;
  return `${mark}
enos_dir=
trap '[ -z "$enos_dir" ] || rm -rf "$enos_dir"; ${mark}${lingers ? "; read -r enos_line || :" : ""}' EXIT
trap 'exit 143' HUP INT TERM PIPE
`;
}

function noShell(target: Target, exit: Exit, said: string): Error {
  const cause = "lost" in exit ? exit.lost.replace(/\.$/, "") : `the session ${describeExit(exit)}`;
  const right =
    target.kind === "nomad"
      ? "a secret_id with alloc-exec (on raw_exec, alloc-node-exec too)"
      : "an account that may run commands";
  return new Error(
    `No shell started on ${target.name}: ${cause}. ` +
      `It needs a POSIX shell at /bin/sh, and ${right}.${said && ` It said:\n${said}`}`,
  );
}

export function succeeded(exit: Exit): boolean {
  return "code" in exit && exit.code === 0 && !exit.outputCut;
}

export function describeExit(exit: Exit): string {
  if ("signal" in exit) return `was ended by ${exit.signal}`;
  if ("lost" in exit) return `was cut off, and no exit status arrived (${exit.lost})`;
  return `exited with status ${exit.code}${exit.outputCut ? ", but the end of its output was lost" : ""}`;
}
