// The ways in which a call can end, each with the code that gRPC's specification gives it.
import { constants, type IncomingHttpHeaders } from "node:http2";
import { unescape as percentDecoded } from "node:querystring";
import { type FailureSource, type GrpcCode, grpcCodes } from "../net/transport.js";

/** A `GrpcError` that does not yet name its call. */
export class CallFailure extends Error {
  constructor(
    readonly code: GrpcCode,
    details: string,
    readonly source: FailureSource,
    readonly sent: boolean = true,
  ) {
    super(details);
  }
}

const codesOfHttp: Record<number, GrpcCode> = {
  400: "INTERNAL",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "UNIMPLEMENTED",
  429: "UNAVAILABLE",
  502: "UNAVAILABLE",
  503: "UNAVAILABLE",
  504: "UNAVAILABLE",
};

/** Reads the headers and trailers of a reply that has ended. */
export function failureOfStatus(ending: IncomingHttpHeaders): CallFailure | undefined {
  const status = ending["grpc-status"];
  if (status === "0") return undefined;
  if (status !== undefined) {
    const details = percentDecoded(String(ending["grpc-message"] ?? ""));
    return new CallFailure(
      (/^\d+$/.test(String(status)) && grpcCodes[Number(status)]) || "UNKNOWN",
      details,
      "server",
    );
  }
  const http = Number(ending[":status"]);
  return new CallFailure(
    codesOfHttp[http] ?? "UNKNOWN",
    `the reply was HTTP ${http}, and not gRPC`,
    "gateway",
  );
}

const codesOfReset: Record<number, GrpcCode> = {
  [constants.NGHTTP2_REFUSED_STREAM]: "UNAVAILABLE",
  [constants.NGHTTP2_CANCEL]: "CANCELLED",
  [constants.NGHTTP2_ENHANCE_YOUR_CALM]: "RESOURCE_EXHAUSTED",
  [constants.NGHTTP2_INADEQUATE_SECURITY]: "PERMISSION_DENIED",
};

/** For a stream that ended without a status. HTTP/2 promises that one which was refused has had no effect. */
export function failureOfReset(code: number = constants.NGHTTP2_NO_ERROR): CallFailure {
  const details = `the stream ended with no status (RST_STREAM ${code})`;
  const isRefused = code === constants.NGHTTP2_REFUSED_STREAM;
  return new CallFailure(codesOfReset[code] ?? "INTERNAL", details, "connection", !isRefused);
}
