// Terraform takes the first line of stdout for the handshake, and stderr for the log.
// What an author's code prints to either goes to the log instead, masked like the rest of it.
import { writeSync } from "node:fs";
import type { LogEntry } from "../lifecycle/runtime/logger.js";

let mask = (text: string): string => text;

export function maskStrayOutput(masker: (text: string) => string): void {
  mask = masker;
}

/** Terraform does not parse longer lines. */
const longestLine = 60 * 1024;

export function writeLog({ level, message, fields }: LogEntry): void {
  // Exactly six fractional digits, or the line is taken for plain text.
  const timestamp = new Date().toISOString().replace("Z", "000Z");
  const line = (text: string, extra: object): string =>
    JSON.stringify({ ...extra, "@level": level, "@message": text, "@timestamp": timestamp });
  const whole = line(message, fields);
  write(
    2,
    `${Buffer.byteLength(whole) > longestLine ? line(`${message.slice(0, longestLine / 8)}…`, {}) : whole}\n`,
  );
}

export function writeStdout(line: string): void {
  write(1, `${line}\n`);
}

function write(descriptor: number, text: string): void {
  try {
    writeSync(descriptor, text);
  } catch {
    // Terraform has gone, and nobody is left to tell.
  }
}

let guarded = false;

export function guardStdout(): void {
  if (guarded) return;
  guarded = true;
  for (const name of ["stdout", "stderr"]) {
    let stream: unknown;
    Object.defineProperty(process, name, { configurable: true, get: () => (stream ??= logStream()) });
  }
}

function logStream(): unknown {
  const { Writable } = process.getBuiltinModule("node:stream");
  return new Writable({
    write(chunk: Buffer, _encoding, done): void {
      writeLog({ level: "debug", message: mask(chunk.toString()).trimEnd(), fields: {} });
      done();
    },
  });
}
