import { describeExit, succeeded } from "../exit.js";
import { Output } from "../output.js";
import type { Target } from "../target.js";
import { type Program, runProgram } from "./program.js";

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
  const said = output.tail("stderr");
  throw new Error(`${what} on ${target.name} ${describeExit(exit)}${said ? `:\n${said}` : "."}`);
}
