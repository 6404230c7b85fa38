// Lets a test skip the pauses between retries and the wait for a silent server, which take real minutes.
// Timers stay real, and are only run early: fake ones would also stop the sockets' and the runner's own.

const real = { setTimeout, setInterval, clearTimeout, clearInterval, Date };

/** A pause, unlike a deadline, is known by the SDK file that starts it. */
const pauses = /src[\\/]async[\\/]sleep\.ts/;
/** Libraries' housekeeping keeps real time. Their deadlines for a gRPC call and for SSH do not. */
const untouched = /node:|node_modules[\\/](?!ssh2|ws[\\/]|@grpc.*resolving-call)|src[\\/]testing[\\/]/;

/** It takes one frame and skips source maps, since every request starts several timers. */
function fileThatCalled(callee: CallableFunction): string {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    stackTraceLimit: 1,
    prepareStackTrace: (_error, [site]) => site?.getFileName() ?? "",
  });
  const trace = { stack: "" };
  Error.captureStackTrace(trace, callee);
  const { stack } = trace;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return stack;
}

interface Timer {
  due: number;
  run(): void;
}

export class FastClock {
  readonly #timers = new Map<unknown, Timer>();
  #skipped = 0;

  /** Replaces the global timers and `Date` until `restore`. Pauses pass `speed` times faster. */
  constructor(private readonly speed: number) {
    const now = (): number => this.#now();
    const clear = (handle: NodeJS.Timeout): void => {
      this.#timers.delete(handle);
      real.clearTimeout(handle);
    };
    Object.assign(globalThis, {
      setTimeout: this.#starter(false),
      setInterval: this.#starter(true),
      clearTimeout: clear,
      clearInterval: clear,
      Date: new Proxy(real.Date, {
        construct: (target, args, newTarget) =>
          Reflect.construct(target, args.length ? args : [now()], newTarget),
        get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
      }),
    });
  }

  restore(): void {
    this.#timers.clear();
    Object.assign(globalThis, real);
  }

  /**
   * Call it when a request will get no answer. The deadline that ends the wait is among the timers now
   * running, so the clock jumps to each in turn for as long as the client is `stillWaiting`.
   */
  outwait(stillWaiting: () => boolean): void {
    const candidates = [...this.#timers.keys()];
    const jump = (): void => {
      const dues = candidates.flatMap((handle) => this.#timers.get(handle)?.due ?? []);
      if (dues.length === 0 || !stillWaiting()) return;
      this.#advanceTo(Math.min(...dues));
      real.setTimeout(jump, 200);
    };
    real.setTimeout(jump, 10);
  }

  #now(): number {
    return real.Date.now() + this.#skipped;
  }

  #starter(repeats: boolean) {
    const start = repeats ? real.setInterval : real.setTimeout;
    const starter = (
      callback: (...args: unknown[]) => void,
      delay = 0,
      ...args: unknown[]
    ): NodeJS.Timeout => {
      const caller = fileThatCalled(starter);
      if (untouched.test(caller)) return start(callback, delay, ...args);

      const timer: Timer = {
        due: this.#now() + delay,
        run: () => {
          if (repeats) timer.due = this.#now() + delay;
          else clearTimeout(handle);
          callback(...args);
        },
      };
      const handle = start(timer.run, delay);
      this.#timers.set(handle, timer);
      if (pauses.test(caller)) {
        real.setTimeout(() => this.#timers.has(handle) && this.#advanceTo(timer.due), delay / this.speed);
      }
      return handle;
    };
    return starter;
  }

  #advanceTo(time: number): void {
    this.#skipped += Math.max(0, time - this.#now());
    const due = [...this.#timers]
      .filter(([, timer]) => timer.due <= time)
      .sort(([, a], [, b]) => a.due - b.due);
    for (const [handle, timer] of due) {
      if (this.#timers.has(handle)) timer.run();
    }
  }
}
