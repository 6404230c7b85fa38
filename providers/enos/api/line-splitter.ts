import type { StreamName } from "./target.js";

/** In a flood, lines share entries: millions of them would take Terraform minutes to read. */
const maxEntriesPerChunk = 32;

/** How many of the bytes are whole lines. */
export function endOfLastLine(data: Buffer): number {
  return Math.max(data.lastIndexOf("\n"), data.lastIndexOf("\r")) + 1;
}

/** Turns output into whole lines, so that a secret is never split across two log entries and missed. */
export class LineSplitter {
  private readonly pending: Record<StreamName, Buffer[]> = { stdout: [], stderr: [] };
  private readonly onLine: (line: string, stream: StreamName) => void;

  constructor(onLine: (line: string, stream: StreamName) => void) {
    this.onLine = onLine;
  }

  push(stream: StreamName, data: Buffer): void {
    const end = endOfLastLine(data);
    if (end > 0) {
      this.pending[stream].push(data.subarray(0, end));
      this.emit(stream);
    }
    this.pending[stream].push(data.subarray(end));
  }

  flush(): void {
    this.emit("stdout");
    this.emit("stderr");
  }

  private emit(stream: StreamName): void {
    const text = Buffer.concat(this.pending[stream].splice(0)).toString();
    const lines = text.split(/[\r\n]+/).filter(Boolean);
    const step = Math.ceil(lines.length / maxEntriesPerChunk);
    for (let at = 0; at < lines.length; at += step) {
      this.onLine(lines.slice(at, at + step).join("\n"), stream);
    }
  }
}
