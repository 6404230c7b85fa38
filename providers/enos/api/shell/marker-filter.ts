/** Passes a stream on from the first marker. A later marker, which says that the program is done, is taken out. */
export class MarkerFilter {
  isOpen = false;
  isDone = false;
  /** What may be the start of a marker. */
  private held: Buffer = Buffer.alloc(0);
  private readonly marker: Buffer;

  constructor(
    marker: string,
    private readonly onData: (data: Buffer) => void,
    private readonly onDone: () => void,
  ) {
    this.marker = Buffer.from(marker);
  }

  push(data: Buffer): void {
    let rest = Buffer.concat([this.held, data]);
    for (let at = rest.indexOf(this.marker); at >= 0; at = rest.indexOf(this.marker)) {
      this.pass(rest.subarray(0, at));
      this.isDone = this.isOpen;
      this.isOpen = true;
      if (this.isDone) this.onDone();
      rest = rest.subarray(at + this.marker.length);
    }
    const cut = rest.length - this.markerStart(rest);
    this.pass(rest.subarray(0, cut));
    this.held = rest.subarray(cut);
  }

  flush(): void {
    this.pass(this.held);
  }

  private pass(data: Buffer): void {
    if (this.isOpen && data.length > 0) this.onData(data);
  }

  private markerStart(data: Buffer): number {
    let length = Math.min(this.marker.length - 1, data.length);
    while (length > 0 && !data.subarray(-length).equals(this.marker.subarray(0, length))) length--;
    return length;
  }
}
