// Lets a test skip the pauses between retries and the wait for a silent server, which take real minutes.
// It replaces only the SDK's clock and the date, so sockets and the test runner keep real time.
import { type Clock, useClock } from "../../async/clock.js";

const RealDate = Date;

interface Timer {
  readonly due: number;
  /** The timer that set it when it ran, as each beat of a keepalive sets the next. */
  readonly after: Timer | undefined;
  run(): void;
}

/** A clock on which pauses are short, and limits run out only when the pauses add up to them. */
export class FastClock implements Clock {
  readonly #timers = new Set<Timer>();
  readonly #restoreClock = useClock(this);
  #skipped = 0;
  #running: Timer | undefined;

  /** Is the clock until `restore`. Pauses pass `speed` times faster, and the date moves on with them. */
  constructor(private readonly speed: number) {
    const now = (): number => this.#now();
    globalThis.Date = new Proxy(RealDate, {
      construct: (target, args, newTarget) =>
        Reflect.construct(target, args.length ? args : [now()], newTarget),
      get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
    });
  }

  restore(): void {
    this.#timers.clear();
    this.#restoreClock();
    globalThis.Date = RealDate;
  }

  pause(milliseconds: number, wake: () => void): () => void {
    return this.#start(milliseconds, milliseconds / this.speed, wake);
  }

  limit(milliseconds: number, expire: () => void): () => void {
    return this.#start(milliseconds, milliseconds, expire);
  }

  /**
   * Call it when a request will get no answer. The limit that ends the wait is among the timers now running,
   * or follows one of them, so the clock jumps to each in turn for as long as the client is `stillWaiting`.
   * `unlimited` is called if it waits on after the last of them.
   */
  outwait(stillWaiting: () => boolean, unlimited?: () => void): void {
    const candidates = new Set(this.#timers);
    const jump = (): void => {
      // Another wait may have moved the clock meanwhile.
      for (const timer of this.#timers) if (follows(timer, candidates)) candidates.add(timer);
      const dues = [...candidates].filter((timer) => this.#timers.has(timer)).map(({ due }) => due);
      if (!stillWaiting()) return;
      if (dues.length === 0) {
        // On a busy machine, the client may have hung up without that having been read yet.
        setTimeout(() => stillWaiting() && unlimited?.(), 200);
        return;
      }
      const earlier = new Set(this.#timers);
      this.#advanceTo(Math.min(...dues));
      for (const timer of this.#timers) if (!earlier.has(timer)) candidates.add(timer);
      setTimeout(jump, 200);
    };
    setTimeout(jump, 10);
  }

  #now(): number {
    return RealDate.now() + this.#skipped;
  }

  #start(milliseconds: number, realMilliseconds: number, callback: () => void): () => void {
    const cancel = (): void => {
      this.#timers.delete(timer);
      clearTimeout(handle);
    };
    const timer: Timer = {
      due: this.#now() + milliseconds,
      after: this.#running,
      run() {
        cancel();
        callback();
      },
    };
    const handle = setTimeout(() => this.#advanceTo(timer.due), realMilliseconds);
    this.#timers.add(timer);
    return cancel;
  }

  #advanceTo(time: number): void {
    this.#skipped += Math.max(0, time - this.#now());
    const due = [...this.#timers].filter((timer) => timer.due <= time).sort((a, b) => a.due - b.due);
    for (const timer of due) {
      this.#running = timer;
      if (this.#timers.has(timer)) timer.run();
    }
    this.#running = undefined;
  }
}

function follows({ after }: Timer, earlier: ReadonlySet<Timer>): boolean {
  return after !== undefined && (earlier.has(after) || follows(after, earlier));
}
