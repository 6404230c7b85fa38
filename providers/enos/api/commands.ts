import { messageOf, untilAborted } from "terrasmith";
import { onTimeout, within } from "../../shared/net/signals.js";
import { describeExit, succeeded } from "./exit.js";
import { LineSplitter } from "./line-splitter.js";
import { Output, tail } from "./output.js";
import type { Exit, OutputListener, StreamName } from "./target.js";
import { withUnixLines } from "./unix-lines.js";

/** How long an interrupted command gets to tidy up. It is less than the SDK allows a handler. */
const stopGrace = 1500;
/** How long output may stay open after its script has ended before a background process is named as the cause. */
const heldAfter = 3000;

/** Waits for a command that was told to stop, but not for one that takes no notice. */
export async function waitForStop(exit: Promise<unknown>): Promise<void> {
  await within(stopGrace, undefined, (signal) => untilAborted(exit, signal)).catch(() => {});
}

export interface Command {
  /** For messages, such as `inline[2]`. */
  readonly name: string;
  readonly script: Buffer;
}

export interface Launch {
  readonly script: Buffer;
  readonly environment: Readonly<Record<string, string>>;
  readonly listener: OutputListener;
  /** Runs when the script itself has ended, which may be long before its output does. */
  readonly onEnd: () => void;
  readonly signal: AbortSignal;
}

/** Where commands run, and how their outputs add up there. */
export interface Runner {
  readonly place: string;
  launch(launch: Launch): Promise<Exit>;
  join(outputs: readonly string[]): string;
}

export interface RunOptions {
  readonly environment: Readonly<Record<string, string>>;
  readonly signal: AbortSignal;
  /** Keeps the output from `onLine` and out of errors. */
  readonly isSensitive?: boolean;
  readonly onLine: (line: string, stream: StreamName) => void;
  /** Says why the wait goes on after a script has ended. */
  readonly onHeld: (explanation: string) => void;
}

/** A command ran, or may have, and did not succeed. */
export class CommandError extends Error {}

/** Runs the commands in turn, each once, and stops at the first that fails. */
export async function runCommands(
  runner: Runner,
  commands: readonly Command[],
  options: RunOptions,
): Promise<Record<StreamName, string>> {
  const outputs: Output[] = [];
  const joined = (stream: StreamName): string =>
    runner.join(outputs.map((output) => output.bytes(stream).toString()));

  for (const command of commands) {
    options.signal.throwIfAborted();
    const output = new Output(outputs.at(-1));
    outputs.push(output);
    const failure = await runCommand(runner, command, output, options);
    if (failure === undefined) continue;
    if (options.isSensitive) {
      throw new CommandError(`${failure}\n\nThe output is not shown, because sensitive_output is set.`);
    }
    const sections = (["stdout", "stderr"] as const).map((stream) => {
      const text = tail(joined(stream));
      return text && `\n\n${stream} so far:\n${text}`;
    });
    throw new CommandError(`${failure}${sections.join("")}`);
  }
  return { stdout: joined("stdout"), stderr: joined("stderr") };
}

/** Runs one command into `output`, and says what went wrong, if anything. */
async function runCommand(
  runner: Runner,
  { name, script }: Command,
  output: Output,
  { environment, signal, isSensitive, onLine, onHeld }: RunOptions,
): Promise<string | undefined> {
  const lines = isSensitive ? undefined : new LineSplitter(onLine);
  const stopped = AbortSignal.any([signal, output.overflow]);
  const listener: OutputListener = (stream, data) => {
    output.listener(stream, data);
    if (!output.overflow.aborted) lines?.push(stream, data);
  };
  let isHeld = false;
  let cancelHeld: (() => void) | undefined;
  const onEnd = (): void => {
    if (stopped.aborted) return;
    cancelHeld = onTimeout(heldAfter, () => {
      isHeld = true;
      onHeld(
        `${name} ended on ${runner.place}, but left a process in the background that holds its output.\n` +
          "The apply waits for that process, to collect all that it prints. To leave it running, redirect " +
          "its output, as in `command >/dev/null 2>&1 &`. To wait without this warning, end the script with `wait`.",
      );
    });
  };

  try {
    const launch = { script: withUnixLines(script), environment, listener, onEnd, signal: stopped };
    const exit = await runner.launch(launch);
    output.overflow.throwIfAborted();
    if ("code" in exit && !exit.outputCut) lines?.flush();
    else output.dropUnfinishedLines();
    if (succeeded(exit)) return undefined;
    const advice =
      "lost" in exit ? " It may have finished or be running still: check before you apply again." : "";
    return `${name} on ${runner.place} ${describeExit(exit)}.${advice}`;
  } catch (error) {
    if (!stopped.aborted) throw error;
    output.dropUnfinishedLines();
    const what = isHeld ? `The wait for the background process of ${name}` : name;
    return `${what} was stopped on ${runner.place}. ${messageOf(stopped.reason)}`;
  } finally {
    cancelHeld?.();
  }
}
