import { setMaxListeners } from "node:events";
import { clock } from "../../async/clock.js";
import { Stopped } from "../../async/deadline.js";
import { formatDuration } from "../../schema/duration.js";

/** An operation's timeout, which stands still while the operation waits for something that is not its own work. */
export class Timeout {
  private readonly expiry = new AbortController();
  private readonly follow = (): void => this.expiry.abort(this.parent.reason);
  private cancel: (() => void) | undefined;
  private since = 0;
  private left: number;
  private waits = 0;

  constructor(
    private readonly milliseconds: number,
    private readonly parent: AbortSignal,
  ) {
    if (parent.aborted) this.follow();
    parent.addEventListener("abort", this.follow);
    setMaxListeners(0, this.expiry.signal);
    this.left = milliseconds;
    this.start();
  }

  get signal(): AbortSignal {
    return this.expiry.signal;
  }

  async standStill<T>(wait: Promise<T>): Promise<T> {
    if (this.waits++ === 0) {
      this.cancel?.();
      this.left -= Date.now() - this.since;
    }
    try {
      return await wait;
    } finally {
      if (--this.waits === 0) this.start();
    }
  }

  release(): void {
    this.waits = Number.POSITIVE_INFINITY;
    this.cancel?.();
    this.parent.removeEventListener("abort", this.follow);
  }

  private start(): void {
    this.since = Date.now();
    this.cancel = clock().limit(Math.max(this.left, 0), () =>
      this.expiry.abort(new Stopped(`Timed out after ${formatDuration(this.milliseconds)}`)),
    );
  }
}
