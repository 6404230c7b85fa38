// How a program reaches the target's shell. Start-up files run first and share the session's input, so whatever
// they read of it would be missing from the program, and what was left would run in its place.
import { randomUUID } from "node:crypto";
import { untilAborted } from "terrasmith";
import { within } from "../../../shared/net/signals.js";
import { describeExit } from "../exit.js";
import {
  CutOffError,
  type Exit,
  type OutputListener,
  type Session,
  type StreamName,
  type Target,
} from "../target.js";
import { encodeField, fieldSeparator } from "./quote.js";

/** Longer than a silent link lasts, so that one is not taken for a start-up file. */
const defaultShellTimeout = 45_000;
/** In bytes a millisecond. A large program may still be on its way when the last of it has been written. */
const slowestLink = 10;
const maxStartUpText = 4096;

/** One session's exchange: the shell says that it is ready, is sent the program, and says that all of it came. */
export class Handshake {
  private readonly id = randomUUID();
  private readonly text: Record<StreamName, string> = { stdout: "", stderr: "" };
  private readonly awaited = new Map<string, () => void>();
  private readonly ready = this.answer("ready");
  private readonly accepted = this.answer("accepted");

  /**
   * The only command line that the target sees, so no secret shows in `ps` or an audit log. It runs a program only
   * if its lengths add up. No answer is spelled out in it, since a forced command may echo it.
   */
  readonly command = [
    `set +ax; enos_id=${this.id}; echo "$enos_id ready"`,
    `IFS="${fieldSeparator}" read -r enos_check enos_program enos_data`,
    `[ "$enos_check" = "$enos_id \${#enos_program} \${#enos_data}" ]`,
    'echo "$enos_id accepted"',
    'eval "$(printf %b "$enos_program")"',
  ].join(" && ");

  constructor(private readonly target: Target) {}

  /** Takes all that the session prints. */
  readonly listener: OutputListener = (stream, data) => {
    if (this.awaited.size === 0) return;
    const text = this.text[stream] + data.toString();
    this.text[stream] = text.slice(-maxStartUpText);
    for (const [answer, wake] of this.awaited) {
      if (stream === "stdout" && text.includes(answer) && this.awaited.delete(answer)) wake();
    }
  };

  /** Waits, and sends nothing, until the start-up files are done and our own shell runs. */
  async waitForShell(session: Session, signal: AbortSignal): Promise<void> {
    const { name, shellTimeout = defaultShellTimeout } = this.target;
    const outcome = await waitFor(this.ready, session, shellTimeout, signal);
    if (outcome === "answered") return;
    const cause =
      outcome === "late"
        ? `No shell answered on ${name} within ${shellTimeout / 1000}s, so nothing ran.\n` +
          "The likely cause is a start-up file, such as ~/.bashrc, that waits for input or never ends. " +
          "Make it skip that in a shell that is not interactive. If it is only slow, raise shell_timeout."
        : describeEarlyExit(this.target, outcome);
    const said = `${this.text.stdout}\n${this.text.stderr}`.trim();
    const isCutOff = outcome !== "late" && "lost" in outcome && !outcome.reported;
    throw new (isCutOff ? CutOffError : Error)(`${cause}${said && ` It said:\n${said}`}`);
  }

  /** Sends the program, with `data` for it to find in `$enos_data`. Gives the exit if the link was lost meanwhile. */
  async send(
    session: Session,
    program: string,
    data: Buffer,
    signal: AbortSignal,
  ): Promise<Exit | undefined> {
    const { name, shellTimeout = defaultShellTimeout } = this.target;
    const fields = [Buffer.from(program), data].map(encodeField);
    const check = [this.id, ...fields.map((field) => field.length)].join(" ");
    const line = Buffer.from(`${[check, ...fields].join(fieldSeparator)}\n`);
    await untilAborted(session.write(line), signal);

    const outcome = await waitFor(this.accepted, session, shellTimeout + line.length / slowestLink, signal);
    if (outcome === "answered") return undefined;
    if (outcome !== "late" && !("code" in outcome && outcome.code !== 0)) return outcome;
    throw new Error(
      `The shell on ${name} did not get all that it was sent, and runs no part of a command.\n` +
        "The likely cause is a start-up file, such as ~/.bashrc, that leaves a process reading the input. " +
        "Give that process </dev/null.",
    );
  }

  private answer(word: string): Promise<void> {
    return new Promise((resolve) => this.awaited.set(`${this.id} ${word}`, resolve));
  }
}

async function waitFor(
  answer: Promise<void>,
  session: Session,
  limit: number,
  signal: AbortSignal,
): Promise<"answered" | "late" | Exit> {
  // An answer comes before the exit, and is first in the race.
  const outcome = Promise.race([answer, session.exit]);
  try {
    return (await within(limit, signal, (limited) => untilAborted(outcome, limited))) ?? "answered";
  } catch {
    signal.throwIfAborted();
    return "late";
  }
}

function describeEarlyExit({ traits, name }: Target, exit: Exit): string {
  if ("lost" in exit && !exit.reported) {
    return `The session on ${name} was cut off before its shell answered (${exit.lost}), so nothing ran.`;
  }
  const cause = "lost" in exit ? exit.lost.replace(/\.$/, "") : `the session ${describeExit(exit)}`;
  const { right = "an account that may run commands" } = traits;
  return `No shell started on ${name}: ${cause}. It needs a POSIX shell at /bin/sh, and ${right}.`;
}
