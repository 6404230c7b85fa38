import { clock } from "../../async/clock.js";
import { messagesOf } from "../../async/message.js";
import { inScope } from "../../async/scope.js";
import { untilAborted } from "../../async/sleep.js";
import { createWaitFor } from "../../async/wait-for.js";
import type { Context } from "../../define/context.js";
import type { Definition, Handler } from "../../define/definitions.js";
import { ProviderError } from "../../define/errors.js";
import { timeoutOf } from "../../define/timeouts.js";
import type { Attribute } from "../../schema/attribute.js";
import type { Value } from "../../values/value.js";
import { Deferral, type DeferralReason } from "./deferral.js";
import { type Diagnostic, fromError, fromMessage, hasError, toPath } from "./diagnostics.js";
import { createLogger } from "./logger.js";
import { mask, Secrets } from "./secrets.js";
import type { Session } from "./session.js";
import { Timeout } from "./timeout.js";

export interface Outcome {
  readonly diagnostics: readonly Diagnostic[];
  readonly deferred?: DeferralReason | undefined;
}

export interface Invocation {
  /** The handler's name, by which its timeout is found. */
  readonly name: string;
  readonly handler: Handler;
  readonly context: object;
  readonly client: "ready" | "lazy" | "none";
  /** Holds the user's `timeouts`. */
  readonly value?: Value;
  /** Milliseconds that the handler is given to end by itself once it has been told to stop. */
  readonly grace?: () => number;
  /** Advice for when the handler was stopped and had nothing of its own to say. */
  readonly ifCutShort?: () => string | undefined;
  /** For clean-up, which must still run after an interrupt. */
  readonly uninterruptible?: boolean;
}

export const defaultGrace = 2000;

/** One call from Terraform: it runs handlers, and collects what is to be said. */
export class Call {
  readonly diagnostics: Diagnostic[] = [];
  /** Appended to the error, if the call throws one. */
  readonly advice: string[] = [];
  readonly secrets: Secrets = new Secrets();

  constructor(
    readonly session: Session,
    private readonly definition: Definition,
  ) {}

  get failed(): boolean {
    return hasError(this.diagnostics);
  }

  /** Masks the secrets in these values from now on. */
  watch(root: Attribute, ...values: Value[]): void {
    for (const value of values) this.secrets.watch(root, value);
  }

  mask(text: string): string {
    return mask(text, [this.secrets, this.session.secrets]);
  }

  async invoke(invocation: Invocation): Promise<unknown> {
    const { name, handler, value = null, grace = () => defaultGrace } = invocation;
    const { session } = this;
    const timeout = timeoutOf(this.definition, name, value);
    const parent = invocation.uninterruptible ? new AbortController().signal : session.signal;
    const limit = timeout === undefined ? undefined : new Timeout(timeout, parent);
    const signal = limit?.signal ?? parent;
    const log = createLogger(session.host.log, (text) => this.mask(text));
    const context: Context = {
      signal,
      log,
      warn: (message, options) =>
        this.diagnostics.push(fromMessage("warning", [message], toPath(options?.path))),
      redact: (secret) => session.secrets.add(secret),
      waitFor: createWaitFor({ signal, log }, limit !== undefined),
    };
    const untimed = <T>(wait: Promise<T>): Promise<T> => limit?.standStill(wait) ?? wait;
    try {
      signal.throwIfAborted();
      const configured = (): Promise<unknown> => this.client(context);
      const ready = (): unknown => {
        if (this.definition.withoutClient) return undefined;
        return session.plugin.provider.lazyClient ? configured : configured();
      };
      const lazy = async (): Promise<unknown> => (session.unknownSettings().length > 0 ? undefined : ready());
      const client =
        invocation.client === "ready" ? await ready() : invocation.client === "lazy" ? lazy : undefined;
      const result = inScope(session.scopeOf(context, limit !== undefined), () =>
        handler({ ...context, ...invocation.context, client, untimed }),
      );
      return result instanceof Promise ? await abandonAfter(result, signal, grace) : await result;
    } catch (error) {
      if (!signal.aborted) throw error;
      const syntax = this.definition.timeoutsBlock ? "block" : "attribute";
      if (!parent.aborted) this.advice.unshift(`To allow more time, set ${name} in the timeouts ${syntax}.`);
      if (!(error instanceof Error) || error.name !== "AbortError") throw error;
      const summary = `${messagesOf(signal.reason)[0]} during ${name} of ${this.definition.name}.`;
      throw new Error([summary, invocation.ifCutShort?.()].join("\n"));
    } finally {
      limit?.release();
    }
  }

  private async client({ signal, warn }: Context): Promise<unknown> {
    const { session } = this;
    const unknown = session.unknownSettings();
    if (unknown.length > 0) {
      const cause = `${this.definition.name} needs provider ${session.plugin.name}, whose ${unknown.join(" and ")} will be known only after apply.`;
      throw new Deferral("providerConfigUnknown", cause);
    }
    try {
      return await untilAborted(session.client(warn), signal);
    } catch (error) {
      if (!(error instanceof ProviderError) || error.path === undefined) throw error;
      // Its path is in the provider block, not in the block that Terraform will show.
      this.advice.push(
        `Check ${toPath(error.path).join(".")} in the block of provider ${session.plugin.name}.`,
      );
      throw new Error(error.message, { cause: error.cause });
    }
  }
}

/** Waits for a handler, but for no longer than `grace` once its signal is aborted. */
function abandonAfter(work: Promise<unknown>, signal: AbortSignal, grace: () => number): Promise<unknown> {
  return new Promise((resolve, reject) => {
    let cancel: (() => void) | undefined;
    const startGrace = (): void => {
      cancel = clock().limit(grace(), () => reject(signal.reason));
    };
    if (signal.aborted) startGrace();
    else signal.addEventListener("abort", startGrace);
    work.then(resolve, reject).finally(() => {
      cancel?.();
      signal.removeEventListener("abort", startGrace);
    });
  });
}

export interface Steps<T> {
  readonly deferralAllowed?: boolean | undefined;
  readonly run: (call: Call) => T | Promise<T>;
  /** The answer when `run` throws. */
  readonly otherwise: (call: Call) => T;
}

/** Runs one call. Whatever is thrown becomes a diagnostic, since a failed call would lose its state. */
export async function runCall<T extends object>(
  session: Session,
  definition: Definition,
  steps: Steps<T>,
): Promise<T & Outcome> {
  const call = new Call(session, definition);
  session.activeSecrets.add(call.secrets);
  let result: T;
  let deferred: DeferralReason | undefined;
  try {
    result = await steps.run(call);
  } catch (error) {
    result = steps.otherwise(call);
    if (error instanceof Deferral && steps.deferralAllowed) deferred = error.reason;
    else call.diagnostics.push(fromError(error, call.advice));
    if (error instanceof Error && error.stack) session.log.debug(error.stack);
  } finally {
    session.activeSecrets.delete(call.secrets);
  }
  const diagnostics = call.diagnostics.map((diagnostic) => ({
    ...diagnostic,
    summary: call.mask(diagnostic.summary),
    detail: call.mask(diagnostic.detail),
  }));
  return { ...result, diagnostics, deferred };
}

/** For a call whose only answer is its diagnostics. */
export function runForDiagnostics(
  session: Session,
  definition: Definition,
  run: (call: Call) => unknown,
  deferralAllowed = false,
): Promise<Outcome> {
  return runCall(session, definition, {
    deferralAllowed,
    async run(call) {
      await run(call);
      return {};
    },
    otherwise: () => ({}),
  });
}
