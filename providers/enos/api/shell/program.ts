import { randomUUID } from "node:crypto";
import { untilAborted } from "terrasmith";
import { succeeded } from "../exit.js";
import type { CallOptions, Exit, OutputListener, Session, StreamName, Target } from "../target.js";
import { Handshake } from "./handshake.js";
import { MarkerFilter } from "./marker-filter.js";

export interface Program extends CallOptions {
  /**
   * POSIX shell text, which must leave the shell's own streams as they are. The folder that it names in
   * `$enos_dir`, if any, is removed however it ends.
   */
  readonly text: (session: Session) => string;
  /** Bytes that travel with the program. It prints them with `printf %b "$enos_data"`. */
  readonly data?: Buffer;
  /** Gets what the program prints, and nothing that start-up files printed before it. */
  readonly listener: OutputListener;
  /** Its exit status says all, so the end of its output may go missing. */
  readonly isSilent?: boolean;
  /** Sends whatever the program reads, once it runs. */
  readonly feed?: (session: Session) => Promise<void>;
  /** Runs when the program has ended. The session lasts until all that it started have let go of the output. */
  readonly onEnd?: () => void;
  /** Runs on an interrupt after the program was sent, before the session is closed. */
  readonly stop?: (session: Session) => Promise<void>;
}

/** Runs a shell program on the target, in one session. */
export async function runProgram(target: Target, program: Program): Promise<Exit> {
  const { signal, data = Buffer.alloc(0) } = program;
  const marker = `@${randomUUID()}`;
  const finished = new AbortController();
  const filter = (stream: StreamName): MarkerFilter =>
    new MarkerFilter(
      marker,
      (output) => program.listener(stream, output),
      () => filters.stdout.isDone && filters.stderr.isDone && finished.abort(),
    );
  const filters = { stdout: filter("stdout"), stderr: filter("stderr") };
  const handshake = new Handshake(target);
  const listener: OutputListener = (stream, output) => {
    handshake.listener(stream, output);
    filters[stream].push(output);
  };
  const session = await target.open(handshake.command, listener, program);
  finished.signal.onabort = () => {
    // Nomad holds an exit status back for as long as standard input is open.
    session.endInput?.();
    program.onEnd?.();
  };

  let isSent = false;
  try {
    await handshake.waitForShell(session, signal);
    signal.throwIfAborted();
    isSent = true;
    const lingers = Boolean(target.traits.dropsLateOutput) && !program.isSilent;
    const text = prologue(marker, lingers) + program.text(session);
    const ended = await handshake.send(session, text, data, signal);
    if (!ended && program.feed) await untilAborted(program.feed(session), signal);
    const exit = await untilAborted(session.exit, signal);
    // An exit status can overtake the output, and a connection can break between the two.
    const { stdout, stderr } = filters;
    const outputCut = !stdout.isDone || (stderr.isOpen && !stderr.isDone);
    return succeeded(exit) && outputCut && !program.isSilent ? { code: 0, outputCut } : exit;
  } catch (error) {
    if (signal.aborted && isSent) await program.stop?.(session);
    throw error;
  } finally {
    session.close();
    filters.stdout.flush();
    filters.stderr.flush();
  }
}

// A shell that `lingers` loses no late output. It waits for the end of its input, which is sent once both closing
// markers have arrived.
function prologue(marker: string, lingers: boolean): string {
  const mark = `printf ${marker}; printf ${marker} >&2`;
  return `${mark}
enos_dir=
trap '[ -z "$enos_dir" ] || rm -rf "$enos_dir"; ${mark}${lingers ? "; read -r enos_line || :" : ""}' EXIT
trap 'exit 143' HUP INT TERM PIPE
`;
}
