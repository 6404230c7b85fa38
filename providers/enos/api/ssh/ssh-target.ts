import { messageOf, sleep } from "terrasmith";
import { capture } from "../shell/capture.js";
import { quote } from "../shell/quote.js";
import type { CallOptions, OutputListener, Session, Target } from "../target.js";
import type { Connector } from "./connector.js";

const journalUnits = ["boundary", "consul", "vault"];

export interface SshTargetSettings {
  readonly host: string;
  readonly connectTimeout: number;
  readonly shellTimeout?: number;
}

/** A host, on which each command is a channel of a shared connection. */
export class SshTarget implements Target {
  readonly traits = { hasLoginShell: true };
  readonly name: string;
  readonly shellTimeout: number | undefined;
  private readonly connector: Connector;
  private readonly host: string;
  private readonly connectTimeout: number;

  constructor(connector: Connector, { host, connectTimeout, shellTimeout }: SshTargetSettings) {
    this.shellTimeout = shellTimeout;
    this.connector = connector;
    this.name = connector.name;
    this.host = host;
    this.connectTimeout = connectTimeout;
  }

  async open(script: string, listener: OutputListener, options: CallOptions): Promise<Session> {
    // The login shell reads this line, and it may be csh or fish.
    const command = `exec /bin/sh -c ${quote(script)}`;
    let giveUpAt: number | undefined;
    for (;;) {
      const first = await this.connector.connect(giveUpAt ?? Date.now() + this.connectTimeout, options);
      const connection = await this.connector.reserveChannel(first, options.signal);
      try {
        return await connection.exec(command, listener, options.signal);
      } catch (error) {
        options.signal.throwIfAborted();
        // A shared connection can die unnoticed, as in a reboot. Nothing has been sent to run, so dial again.
        const isRepeat = giveUpAt !== undefined;
        giveUpAt ??= Date.now() + this.connectTimeout;
        if (!connection.lost || (isRepeat && (options.once || Date.now() > giveUpAt))) {
          throw new Error(`${this.name} opened no session: ${connection.lost ?? messageOf(error)}.`);
        }
        if (isRepeat) await sleep(250, options.signal);
      }
    }
  }

  async logs(options: CallOptions, own?: string): Promise<Map<string, Uint8Array>> {
    const logs = new Map<string, Uint8Array>();
    for (const unit of new Set(own ? [own, ...journalUnits] : journalUnits)) {
      const read = `journalctl --no-pager -x -n 20000 -u ${quote(unit)}`;
      const text = (): string =>
        `systemctl cat ${quote(unit)} >/dev/null 2>&1 || exit 0; sudo -n ${read} || ${read}`;
      const journal = await capture(this, `Reading the journal of ${unit}`, { ...options, text });
      if (journal.length > 0) logs.set(`${unit}_${this.host}.log`, journal);
    }
    return logs;
  }
}
