export type FaultKind =
  | "cut-before"
  | "cut-after"
  | "throttle"
  | "server-error"
  | "html"
  | "truncate"
  | "silence"
  | "expired"
  /** The request is served as usual; only `onHit` happens. */
  | "none";

export interface Fault {
  readonly kind: FaultKind;
  /** Which request from now on is hit, counted from 1. */
  readonly at?: number;
  /** Counts and hits only requests whose name matches. */
  readonly match?: RegExp;
  /** Hits every later request too, until lifted. */
  readonly lasting?: boolean;
  /** Runs after the request's effect, if it has one, and before any reply. */
  readonly onHit?: () => unknown;
}

/** These let the request take effect, and spoil only its reply. */
export function takesEffect({ kind }: Fault): boolean {
  return kind === "cut-after" || kind === "truncate" || kind === "silence" || kind === "none";
}

export const noFault: Fault = { kind: "none" };

export const gatewayPage =
  "<html><head><title>Gateway</title></head><body>Nothing is served here.</body></html>";

/** Decides which requests go wrong. One injector can span all the servers of a simulator. */
export class Faults {
  /** Every request so far, as `POST /path` or `/package.Service/Method`. */
  readonly requests: string[] = [];
  /** How many requests the latest fault has hit. */
  hits = 0;
  #fault: Fault | undefined;
  #seen = 0;
  #decide: ((request: string) => Fault) | undefined;

  /** Leaves every later request to `decide`, as `testFaults` needs. */
  intercept(decide: (request: string) => Fault): void {
    this.#decide = decide;
  }

  /** Replaces any earlier fault. */
  inject(fault: Fault): void {
    this.#fault = fault;
    this.#seen = 0;
    this.hits = 0;
  }

  lift(): void {
    this.#fault = undefined;
  }

  /** A server calls this once for each request, and acts out the answer. */
  next(request: string): Fault {
    this.requests.push(request);
    if (this.#decide) return this.#decide(request);
    const fault = this.#fault;
    if (!fault || (fault.match && !fault.match.test(request))) return noFault;
    const overdue = ++this.#seen - (fault.at ?? 1);
    if (overdue < 0 || (overdue > 0 && !fault.lasting)) return noFault;
    this.hits++;
    return fault;
  }
}
