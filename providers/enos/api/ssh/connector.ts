import type { Duplex } from "node:stream";
import { messageOf, retry, untilAborted } from "terrasmith";
import { joinHostPort } from "../../../shared/net/ipv6.js";
import { within } from "../../../shared/net/signals.js";
import { type CallOptions, SettingError } from "../target.js";
import { reliesOnCertificate } from "./certificates.js";
import { Connection } from "./connection.js";
import { dial, type Login, RejectedError, type Timing } from "./dial.js";

/** How long a failure answers for callers that would try only once, so that a dead host delays a plan once. */
const failureMemory = 30_000;
/** Of one login. Each runs ten commands. */
const maxConnections = 10;

export interface ConnectorOptions {
  readonly timing: Timing;
  readonly bastion?: Connector;
  /** When each address may next be offered a key that it has refused. Penalties are per client, not per user. */
  readonly nextLogin: Map<string, number>;
}

/**
 * Keeps a connection for one login: everyone shares it, and shares each attempt to make it. Further ones are
 * opened only for commands that would have to wait.
 */
export class Connector {
  readonly name: string;
  private readonly login: Login;
  private readonly options: ConnectorOptions;
  private connection: Connection | undefined;
  private attempt: Promise<Connection> | undefined;
  private failure: { error: unknown; at: number; retryAt: number } | undefined;
  private further: Connection[] = [];
  /** When another of those may be dialled. They go one at a time, which keeps below sshd's MaxStartups. */
  private growAt = 0;
  private isClosed = false;
  private readonly waiting: (() => void)[] = [];

  constructor(login: Login, options: ConnectorOptions) {
    this.login = login;
    this.options = options;
    this.name = `${login.user}@${joinHostPort(login)}`;
  }

  /** Tries until `giveUpAt`, since a new host starts sshd late and installs its keys later still. */
  async connect(giveUpAt: number, { signal, log, once }: CallOptions): Promise<Connection> {
    const started = Date.now();
    const failed = `Could not log in to ${this.name}`;
    const when = (error: unknown): number | false => {
      const pause = Math.max((this.failure?.retryAt ?? 0) - Date.now(), 0) + 1;
      if (once || error instanceof SettingError || Date.now() + pause > giveUpAt) return false;
      log.info(`${failed} yet: ${messageOf(error)}`);
      return pause;
    };
    try {
      const attempt = (): Promise<Connection> => untilAborted(this.tryOnce(once ? failureMemory : 0), signal);
      return await retry(attempt, { signal, attempts: Number.POSITIVE_INFINITY, when });
    } catch (error) {
      if (error === signal.reason || error instanceof SettingError) throw error;
      if (once || signal.aborted) throw new Error(`${failed}: ${messageOf(error)}.`);
      const advice =
        error instanceof RejectedError
          ? "the user and the key (SSH certificates are not supported)"
          : "the address, and that sshd is running";
      const seconds = Math.round((Date.now() - started) / 1000);
      throw new Error(
        `${failed} in ${seconds}s: ${messageOf(error)}. Check ${advice}, or raise connect_timeout.`,
      );
    }
  }

  /** Gives `first`, which `connect` gave, or a further connection, as soon as one has a channel to spare. */
  async reserveChannel(first: Connection, signal: AbortSignal): Promise<Connection> {
    for (;;) {
      this.further = this.further.filter(({ lost }) => !lost);
      const found = [first, ...this.further].find((connection) => connection.reserve());
      if (found) return found;
      void this.grow();
      await untilAborted(new Promise<void>((resolve) => this.waiting.push(resolve)), signal);
    }
  }

  close(): void {
    this.isClosed = true;
    for (const connection of [this.connection, ...this.further]) connection?.close();
  }

  private readonly wake = (): void => {
    for (const waiter of this.waiting.splice(0)) waiter();
  };

  private async grow(): Promise<void> {
    if (Date.now() < this.growAt || 1 + this.further.length >= maxConnections) return;
    this.growAt = Number.POSITIVE_INFINITY;
    try {
      const connection = await this.open();
      this.further.push(connection);
      this.growAt = 0;
      if (this.isClosed) this.close();
    } catch {
      // A host may limit logins. Commands then take turns on the connections that there are.
      this.growAt = Date.now() + failureMemory;
    }
    this.wake();
  }

  private async open(): Promise<Connection> {
    return new Connection(await dial(this.login, this.options.timing, await this.tunnel()), this.wake);
  }

  private async tryOnce(memory: number): Promise<Connection> {
    if (this.connection && !this.connection.lost) return this.connection;
    const { failure } = this;
    if (failure && Date.now() < Math.max(failure.retryAt, failure.at + memory)) throw failure.error;
    this.attempt ??= this.dial().finally(() => {
      this.attempt = undefined;
    });
    return this.attempt;
  }

  private async dial(): Promise<Connection> {
    try {
      this.connection = await this.open();
      this.failure = undefined;
      return this.connection;
    } catch (cause) {
      const error = await this.explain(cause);
      this.failure = { error, at: Date.now(), retryAt: this.retryTime(cause) };
      throw error;
    }
  }

  /** Makes a refusal final if the login needs a certificate, since no wait would help. */
  private async explain(error: unknown): Promise<unknown> {
    if (!(error instanceof RejectedError && (await reliesOnCertificate(this.login)))) return error;
    return new SettingError(
      `Could not log in to ${this.name}: the key has an SSH certificate, and certificates are not supported.\n` +
        "The server refused the key without it. Add the public key to the user's authorized_keys.",
    );
  }

  private async tunnel(): Promise<Duplex | undefined> {
    const { bastion, timing } = this.options;
    try {
      const tunnel = (await bastion?.tryOnce(0))?.tunnel(this.login.host, this.login.port);
      // Left alone, the bastion would wait minutes for an address that drops packets.
      return tunnel && (await within(timing.handshake, undefined, (signal) => untilAborted(tunnel, signal)));
    } catch (error) {
      if (error instanceof SettingError) throw error;
      throw new Error(`through the bastion ${bastion?.name}, ${messageOf(error)}`);
    }
  }

  private retryTime(error: unknown): number {
    const { timing, nextLogin } = this.options;
    if (!(error instanceof RejectedError)) return Date.now() + timing.afterFailure;
    const address = joinHostPort(this.login);
    const time = Math.max(Date.now(), nextLogin.get(address) ?? 0) + timing.afterRejection;
    nextLogin.set(address, time);
    return time;
  }
}
