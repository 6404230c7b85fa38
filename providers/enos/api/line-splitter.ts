import type { StreamName } from "./target.js";

/** Turns output into whole lines, so that a secret is never split across two log entries and missed. */
export class LineSplitter {
  private readonly pending: Record<StreamName, Buffer[]> = { stdout: [], stderr: [] };
  private readonly onLine: (line: string, stream: StreamName) => void;

  constructor(onLine: (line: string, stream: StreamName) => void) {
    this.onLine = onLine;
  }

  push(stream: StreamName, data: Buffer): void {
    const end = Math.max(data.lastIndexOf("\n"), data.lastIndexOf("\r")) + 1;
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
    for (const line of text.split(/[\r\n]+/)) if (line) this.onLine(line, stream);
  }
}
