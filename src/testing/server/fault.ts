/** The ways in which a service goes wrong, each with whether the request takes effect first. */
const effects: Readonly<Record<FaultKind, boolean>> = {
  "cut-before": false,
  "cut-after": true,
  truncate: true,
  garble: true,
  silence: true,
  delay: false,
  html: false,
  throttle: false,
  "server-error": false,
  "gateway-timeout": true,
  expired: false,
};

/** A way in which a service, or the network before it, goes wrong. */
export type FaultKind =
  | "cut-before"
  | "cut-after"
  | "truncate"
  | "garble"
  | "silence"
  | "delay"
  | "html"
  | "throttle"
  | "server-error"
  | "gateway-timeout"
  | "expired";

/** What is to happen to one request. */
export interface Fault {
  /** With "none", the request is served as usual. */
  readonly kind: FaultKind | "none";
  /** To be awaited after the request's effect, if it has one, and before any reply. */
  readonly onHit?: () => unknown;
}

/** Gives the fault for a request, which is named as in `POST /pools`. */
export type Decide = (request: string) => Fault;

export const faultKinds = Object.keys(effects) as readonly FaultKind[];

/** The kinds that need no knowledge of the protocol. */
export const streamFaultKinds: readonly FaultKind[] = [
  "cut-before",
  "cut-after",
  "truncate",
  "silence",
  "html",
];

/** The kinds that only the HTTP relay acts out, and a stand-in is never asked for. */
export const httpFaultKinds: readonly FaultKind[] = ["garble", "delay", "gateway-timeout"];

export const noFault: Fault = { kind: "none" };

/** Whether the request reaches the service, so that only its reply is spoiled. */
export function takesEffect({ kind }: Fault): boolean {
  return kind === "none" || effects[kind];
}

/** What a gateway sends in the service's place. */
export const gatewayPage =
  "<html><head><title>Gateway</title></head><body>No service answered.</body></html>";
