import type { Exit } from "./target.js";

export function succeeded(exit: Exit): boolean {
  return "code" in exit && exit.code === 0 && !exit.outputCut;
}

/** Words that follow a command's name, such as "exited with status 2". */
export function describeExit(exit: Exit): string {
  if ("signal" in exit) return `was ended by ${exit.signal}`;
  if ("lost" in exit) return `was cut off, and no exit status arrived (${exit.lost})`;
  return `exited with status ${exit.code}${exit.outputCut ? ", but the end of its output was lost" : ""}`;
}
