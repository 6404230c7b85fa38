import { messageOf, untilAborted } from "terrasmith";
import { within } from "../../shared/net/signals.js";
import { LineSplitter } from "./line-splitter.js";
import { Output, tail } from "./output.js";
import { describeExit, succeeded } from "./shell/program.js";
import type { Exit, OutputListener, StreamName } from "./target.js";
import { withUnixLines } from "./unix-lines.js";

/** How long an interrupted command gets to tidy up. It is less than the SDK allows a handler. */
const stopGrace = 1500;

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
  readonly onLine: (line: string, stream: StreamName) => void;
}

/** A command ran, or may have, and did not succeed. */
export class CommandError extends Error {}

/** Runs the commands in turn, each once, and stops at the first that fails. */
export async function runCommands(
  runner: Runner,
  commands: readonly Command[],
  { environment, signal, onLine }: RunOptions,
): Promise<Record<StreamName, string>> {
  const outputs: Output[] = [];
  const joined = (stream: StreamName): string =>
    runner.join(outputs.map((output) => output.bytes(stream).toString()));
  const failure = (what: string): CommandError => {
    const sections = (["stdout", "stderr"] as const).map((stream) => {
      const text = tail(joined(stream));
      return text && `\n\n${stream} so far:\n${text}`;
    });
    return new CommandError(`${what}${sections.join("")}`);
  };

  for (const { name, script } of commands) {
    signal.throwIfAborted();
    const output = new Output(outputs.at(-1));
    outputs.push(output);
    const lines = new LineSplitter(onLine);
    const stopped = AbortSignal.any([signal, output.overflow]);
    const listener: OutputListener = (stream, data) => {
      output.listener(stream, data);
      if (!output.overflow.aborted) lines.push(stream, data);
    };

    let exit: Exit;
    try {
      exit = await runner.launch({ script: withUnixLines(script), environment, listener, signal: stopped });
      output.overflow.throwIfAborted();
    } catch (error) {
      if (!stopped.aborted) throw error;
      throw failure(`${name} was stopped on ${runner.place}. ${messageOf(stopped.reason)}`);
    } finally {
      if (!output.overflow.aborted) lines.flush();
    }
    if (succeeded(exit)) continue;
    const advice =
      "lost" in exit ? " It may have finished or be running still: check before you apply again." : "";
    throw failure(`${name} on ${runner.place} ${describeExit(exit)}.${advice}`);
  }
  return { stdout: joined("stdout"), stderr: joined("stderr") };
}
