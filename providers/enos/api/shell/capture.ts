import { describeExit, succeeded } from "../exit.js";
import { Output } from "../output.js";
import { type CallOptions, CutOffError, type Target } from "../target.js";
import { type Program, runProgram } from "./program.js";

/** One of the provider's own programs ended with a status other than 0. */
export class ExitError extends Error {
  constructor(
    message: string,
    readonly code: number,
    /** The end of its standard error. */
    readonly said: string,
  ) {
    super(message);
  }
}

/** Runs one of the provider's own programs and returns what it printed. `what` begins the error if it fails. */
export async function capture(
  target: Target,
  what: string,
  program: Omit<Program, "listener">,
): Promise<Buffer> {
  const output = new Output();
  const signal = AbortSignal.any([program.signal, output.overflow]);
  const exit = await runProgram(target, { ...program, signal, listener: output.listener });
  if (succeeded(exit)) return output.bytes("stdout");
  const isCutOff = "lost" in exit || ("code" in exit && exit.code === 0);
  if (isCutOff) output.dropUnfinishedLines();
  const said = output.tail("stderr");
  const message = `${what} on ${target.name} ${describeExit(exit)}${said ? `:\n${said}` : "."}`;
  if (isCutOff) throw new CutOffError(message);
  throw "code" in exit ? new ExitError(message, exit.code, said) : new Error(message);
}

/** The same for shell text that reads no input and prints text. */
export async function shell(
  target: Target,
  what: string,
  text: string,
  { signal, log, once }: CallOptions,
): Promise<string> {
  return String(await capture(target, what, { signal, log, once, text: () => `(\n${text}\n) </dev/null` }));
}
