import type { IncomingMessage } from "node:http";
import { type ErrorStyle, type Explanation, explainUsually } from "./explain.js";
import { describeReply, type Reply, readReply, retryAfterOf } from "./reply.js";

/**
 * What went wrong. With "status" and "shape" there was a reply: not a success, or not what was declared.
 * "sign-in" means that no credentials could be had, and "lost" that `findCreated` found nothing.
 */
export type Failure =
  "status" | "shape" | "unreachable" | "tls" | "timeout" | "cut" | "too-large" | "sign-in" | "lost";

/** What an `HttpError` is made of. */
export interface HttpErrorDetails {
  readonly failure: Failure;
  readonly reply?: Reply | undefined;
  readonly explanation?: Explanation | undefined;
  /** By default, what the failure and the reply imply. */
  readonly transient?: boolean | undefined;
  /** By default, whether there is a reply whose status is not from 300 to 499. */
  readonly uncertain?: boolean | undefined;
  readonly cause?: unknown;
}

/** Any failure of a request. Its message names the method, the URL without its query, and the cause. */
export class HttpError extends Error {
  override readonly name: string = "HttpError";
  readonly failure: Failure;
  readonly reply: Reply | undefined;
  readonly status: number | undefined;
  /** The service's own message and code. A gateway's reply has none. */
  readonly explanation: Explanation | undefined;
  /** Whether the service itself said that there is no such object, with a 404. */
  readonly notFound: boolean;
  /** Whether the same request may succeed later. */
  readonly transient: boolean;
  /** Whether the request may have taken effect all the same. */
  readonly uncertain: boolean;
  /** The milliseconds that the reply asked to be left alone for, up to a minute. */
  readonly retryAfter: number | undefined;

  constructor(message: string, details: HttpErrorDetails) {
    super(message, details.cause === undefined ? {} : { cause: details.cause });
    const { failure, reply, explanation } = details;
    this.failure = failure;
    this.reply = reply;
    this.status = reply?.status;
    this.explanation = explanation?.foreign ? undefined : explanation;
    this.notFound = this.explanation !== undefined && this.status === 404;
    this.transient = details.transient ?? mayPass(details);
    this.uncertain =
      details.uncertain ?? (reply !== undefined && (reply.status < 300 || reply.status >= 500));
    this.retryAfter = reply && retryAfterOf(reply);
    // A body can hold secrets, and printing an error prints what it enumerates.
    Object.defineProperty(this, "reply", { enumerable: false });
  }

  /** The error for a refusal that another library met, such as that of a WebSocket handshake. */
  static async fromResponse(
    response: IncomingMessage,
    request: ErrorStyle & {
      readonly method: string;
      readonly url: URL;
      readonly summary?: string | undefined;
    },
  ): Promise<HttpError> {
    const reply = { ...(await readReply(response, longestRefusal)), url: request.url.href };
    return reworded(refusal(request, reply, request), { summary: request.summary });
  }
}

const longestRefusal = 2 ** 20;

function mayPass({ failure, reply }: HttpErrorDetails): boolean {
  if (failure !== "status") return failure === "unreachable" || failure === "timeout" || failure === "cut";
  const status = reply?.status ?? 0;
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

interface Target {
  readonly method: string;
  readonly url: URL;
}

/** For messages and the log. A query can hold secrets. */
export function nameOf({ method, url }: Target): string {
  return `${method} ${url.origin}${url.pathname}`;
}

/** The error for a reply whose status is not a success. */
export function refusal(request: Target, reply: Reply, style: ErrorStyle): HttpError {
  const explanation = reply.status >= 400 ? explanationOf(reply, style) : undefined;
  const words = explanation
    ? `${`${reply.status} ${explanation.code ?? ""}`.trim()}: ${explanation.message.trim().replace(/\.$/, "")}`
    : describeReply(reply);
  const text = `${nameOf(request)} answered ${words}.`;
  return new HttpError(withAdvice(text, reply, style), { failure: "status", reply, explanation });
}

/** The error for a success whose body is not the one expected. `problem` says how, if it is JSON. */
export function misfit(request: Target, reply: Reply, style: ErrorStyle, problem: string): HttpError {
  const detail = reply.json === undefined ? "." : `: ${problem}`;
  const text = `${nameOf(request)} answered ${describeReply(reply)}${detail}`;
  return new HttpError(withAdvice(text, reply, style), { failure: "shape", reply });
}

/** The same failure, with a first line or a last sentence added. */
export function reworded(
  error: HttpError,
  { summary, note }: { summary?: string | undefined; note?: string | undefined },
): HttpError {
  const { failure, reply, explanation, transient, uncertain, cause } = error;
  const message = `${summary ? `${summary}\n` : ""}${error.message}${note ? ` ${note}` : ""}`;
  return new HttpError(message, { failure, reply, explanation, transient, uncertain, cause });
}

function explanationOf(reply: Reply, { explain = explainUsually }: ErrorStyle): Explanation | undefined {
  try {
    return explain(reply);
  } catch {
    // It read the reply with a shape that did not fit, so the reply is not the service's own.
    return undefined;
  }
}

function withAdvice(text: string, reply: Reply, { advice }: ErrorStyle): string {
  const sentence = advice?.(reply) ?? (reply.status === 401 && "Check the provider's credentials.");
  return sentence ? `${text} ${sentence}` : text;
}
