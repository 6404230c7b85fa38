import { endOfLastLine } from "./line-splitter.js";
import type { OutputListener, StreamName } from "./target.js";

export const maxOutputBytes = 16 * 1024 * 1024;
const maxTailBytes = 16 * 1024;

/** Collects what commands print, up to a limit. */
export class Output {
  private readonly chunks: Record<StreamName, Buffer[]> = { stdout: [], stderr: [] };
  private readonly full = new AbortController();
  private size: number;
  /** Fires at the limit. */
  readonly overflow = this.full.signal;

  /** `previous` is the output of the commands before this one, which share its limit. */
  constructor(previous?: Output) {
    this.size = previous?.size ?? 0;
  }

  readonly listener: OutputListener = (stream, data) => {
    this.size += data.length;
    if (this.size <= maxOutputBytes) this.chunks[stream].push(data);
    else if (!this.overflow.aborted) {
      const limit = `${maxOutputBytes / 1024 / 1024} MiB`;
      this.full.abort(new Error(`The output passed the limit of ${limit}. Send it to a file instead.`));
    }
  };

  /** For output that was cut off. Its last line may end in half a secret, which would not be masked. */
  dropUnfinishedLines(): void {
    for (const stream of ["stdout", "stderr"] as const) {
      const bytes = this.bytes(stream);
      this.chunks[stream] = [bytes.subarray(0, endOfLastLine(bytes))];
    }
  }

  bytes(stream: StreamName): Buffer {
    return Buffer.concat(this.chunks[stream]);
  }

  tail(stream: StreamName): string {
    return tail(this.bytes(stream).toString());
  }
}

/** The end of some output, for an error. It is cut between lines, because half a secret would not be masked. */
export function tail(output: string): string {
  const text = output.trimEnd();
  if (text.length <= maxTailBytes) return text;
  return `[earlier output left out]${text.slice(-maxTailBytes).replace(/^.*/, "")}`;
}
