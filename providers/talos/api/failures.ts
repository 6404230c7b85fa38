import { GrpcError } from "../../shared/net/transport.js";

/** The node cannot be used yet, for a reason that may pass. */
export class NotYet extends Error {}

/** The endpoint has no machine configuration, so it cannot prove who it is or forward a call. */
export class InMaintenance extends NotYet {
  constructor(
    message: string,
    /** Whether the endpoint is the node that the call was meant for. */
    readonly isTarget: boolean,
  ) {
    super(message);
  }
}

/** Whether the call failed on the way to the node or back. */
export function isConnectionFailure(error: unknown): boolean {
  if (!(error instanceof GrpcError)) return false;
  if (error.code === "INTERNAL") return !error.details.startsWith("invalid target");
  return ["UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED"].includes(error.code) || isFromTransport(error);
}

/** Whether a failure is certainly not the node's own answer. Silence after a call was sent may be that. */
export function isFromTransport(error: GrpcError): boolean {
  return error.source !== "server" && !(error.sent && error.code === "DEADLINE_EXCEEDED");
}

/** Whether the same call may succeed later. Talos gives one code several meanings, so the text counts too. */
export function isTransient(error: unknown): boolean {
  if (error instanceof NotYet || isConnectionFailure(error)) return true;
  if (!(error instanceof GrpcError)) return false;
  switch (error.code) {
    case "FAILED_PRECONDITION":
      return !/control plane node/.test(error.details);
    case "UNIMPLEMENTED":
      return /machine type is not set/.test(error.details);
    case "UNKNOWN":
    case "ABORTED":
      return true;
    default:
      return false;
  }
}

/** The node's etcd has data: it founded the cluster or joined it. */
export function isAlreadyBootstrapped(error: unknown): boolean {
  if (!(error instanceof GrpcError)) return false;
  return error.code === "ALREADY_EXISTS" || error.details.includes("etcd data directory is not empty");
}

/** Whether a failed call may have taken effect all the same. */
export function mayHaveArrived(error: unknown): boolean {
  return error instanceof GrpcError && error.sent && isConnectionFailure(error);
}

/** Whether the node that a call was meant for is in maintenance mode. */
export function isBlank(error: unknown): boolean {
  return error instanceof InMaintenance && error.isTarget;
}

/** For a `catch`: gives `undefined` where the node's Talos lacks the call. */
export function unlessUnimplemented(error: unknown): undefined {
  if (!(error instanceof GrpcError) || error.code !== "UNIMPLEMENTED" || isTransient(error)) throw error;
}
