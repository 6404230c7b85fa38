import { setMaxListeners } from "node:events";
import { deadline, Stopped } from "../../async/deadline.js";
import { Locks } from "../../async/locks.js";
import { messageOf } from "../../async/message.js";
import { inScope, type Scope } from "../../async/scope.js";
import { untilAborted } from "../../async/sleep.js";
import { createWaitFor } from "../../async/wait-for.js";
import type { Context, Logger } from "../../define/context.js";
import type { Handler, PluginDefinition } from "../../define/definitions.js";
import { toHandler } from "../../schema/to-handler.js";
import { mapParts } from "../../schema/walk.js";
import { Unknown } from "../../values/unknown.js";
import { field, hasUnknown, type Value } from "../../values/value.js";
import { Claims } from "./claims.js";
import { createLogger, type WriteLog } from "./logger.js";
import { mask, Secrets } from "./secrets.js";
import { type Environment, resolveSettings, withEnvironment } from "./settings.js";
import { StandInGuard } from "./stand-in.js";

/** The version in the provider's `package.json`. The bundler defines it, so the harness has none. */
declare const TERRASMITH_PROVIDER_VERSION: string | undefined;
const version = typeof TERRASMITH_PROVIDER_VERSION === "string" ? TERRASMITH_PROVIDER_VERSION : "dev";

export interface Host {
  readonly env: Environment;
  readonly log: WriteLog;
  /** Given where several sessions stand for one provider process, as in the harness. */
  readonly locks?: Locks;
}

/** How long the `close` hook may hold up the end of the process. */
const closeMilliseconds = 2000;

/** One configured provider: what its operations share. */
export class Session {
  readonly secrets: Secrets = new Secrets();
  /** Of the operations under way. */
  readonly activeSecrets: Set<Secrets> = new Set([this.secrets]);
  readonly log: Logger;
  readonly locks: Locks;
  /** Of the plan and of the apply under way. */
  claims: Record<"plan" | "apply", Claims> = { plan: new Claims(), apply: new Claims() };
  standIn: StandInGuard;
  /** Whether this run has refreshed an object, which Terraform does only while it plans. */
  refreshed = false;
  private readonly stopper = new AbortController();
  private config: Value = null;
  private terraformVersion = "";
  private pendingClient: Promise<unknown> | undefined;
  private closed: Promise<void> = Promise.resolve();

  constructor(
    readonly plugin: PluginDefinition,
    readonly host: Host,
  ) {
    this.locks = host.locks ?? new Locks();
    this.standIn = new StandInGuard(plugin.name, host.env);
    this.log = createLogger(host.log, (text) => mask(text, this.activeSecrets));
  }

  get signal(): AbortSignal {
    setMaxListeners(0, this.stopper.signal);
    return this.stopper.signal;
  }

  stop(): void {
    this.stopper.abort(new Stopped("Interrupted"));
  }

  configure(config: Value, terraformVersion: string): void {
    const { root } = this.plugin.provider;
    this.config = config;
    this.terraformVersion = terraformVersion;
    // A provider under a debugger outlives a run, and is configured again for the next.
    void this.close();
    this.claims = { plan: new Claims(), apply: new Claims() };
    this.refreshed = false;
    const settings = withEnvironment(root, config, this.host.env);
    this.standIn = new StandInGuard(this.plugin.name, this.host.env, settings);
    this.secrets.watch(root, settings);
  }

  /** The provider's attributes that are not known yet, and without which it cannot configure. */
  unknownSettings(): string[] {
    if (!hasUnknown(this.config)) return [];
    const { root, allowUnknown = [] } = this.plugin.provider;
    return Object.keys(root.attributes).filter(
      (name) => !allowUnknown.includes(name) && hasUnknown(field(this.config, name)),
    );
  }

  /** What a handler with this context lends to the clients that it calls. */
  scopeOf({ signal, log, redact }: Omit<Context, "warn">, hasTimeout: boolean): Scope {
    const cli = this.terraformVersion && ` Terraform/${this.terraformVersion}`;
    const userAgent = `terraform-provider-${this.plugin.name}/${version}${cli} terrasmith`;
    return { signal, log, redact, hasTimeout, userAgent };
  }

  /** Made once, for the first operation that asks. A failure is not kept, so the next one tries again. */
  client(warn: Context["warn"]): Promise<unknown> {
    this.pendingClient ??= this.makeClient(warn).catch((error: unknown) => {
      this.pendingClient = undefined;
      throw error;
    });
    return this.pendingClient;
  }

  /** Hands the client, if one was made, to the provider's `close` hook. It never rejects. */
  close(): Promise<void> {
    const { pendingClient } = this;
    const { close } = this.plugin.provider;
    this.pendingClient = undefined;
    if (!pendingClient || !close) return this.closed;
    const { signal, release } = deadline(closeMilliseconds);
    const closing = pendingClient.then(
      (client) => this.runHook(close, signal, { client }),
      // The operation that needed the client has reported why there is none.
      () => {},
    );
    this.closed = untilAborted(closing, signal)
      .catch((error: unknown) => this.log.warn(`The client was not closed: ${messageOf(error)}`))
      .then(release);
    return this.closed;
  }

  private runHook(hook: Handler | undefined, signal: AbortSignal, more: object): unknown {
    const { log } = this;
    const redact = (secret: string): void => this.secrets.add(secret);
    const context = { signal, log, redact, waitFor: createWaitFor({ signal, log }, false), ...more };
    return inScope(this.scopeOf(context, false), () => hook?.(context));
  }

  private async makeClient(warn: Context["warn"]): Promise<unknown> {
    const { provider } = this.plugin;
    // A setting is known or unknown as a whole, so that `configure` need not look inside it.
    const settings = mapParts(
      provider.root,
      resolveSettings(provider, this.config, this.host.env),
      (_attribute, value) => (hasUnknown(value) ? Unknown : value),
    );
    return this.runHook(provider.configure, this.signal, {
      // A path would be taken for one in the schema of the operation that shows the warning.
      warn: (message: string) => warn(message),
      config: toHandler(provider.root, settings),
      terraformVersion: this.terraformVersion,
    });
  }
}
