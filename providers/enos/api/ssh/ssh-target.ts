import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "terrasmith";
import { capture } from "../shell/capture.js";
import { quote } from "../shell/quote.js";
import type { CallOptions, OutputListener, Session, Target } from "../target.js";
import type { Link } from "./link.js";

const journalUnits = ["boundary", "consul", "vault"];

export class SshTarget implements Target {
  readonly kind = "ssh";
  readonly name: string;
  private readonly link: Link;
  private readonly host: string;
  private readonly connectTimeout: number;

  constructor(link: Link, host: string, connectTimeout: number) {
    this.link = link;
    this.name = link.name;
    this.host = host;
    this.connectTimeout = connectTimeout;
  }

  async open(script: string, listener: OutputListener, options: CallOptions): Promise<Session> {
    // The login shell reads this line, and it may be csh or fish.
    const command = `exec /bin/sh -c ${quote(script)}`;
    let deadline: number | undefined;
    for (;;) {
      const connection = await this.link.connect(deadline ?? Date.now() + this.connectTimeout, options);
      try {
        return await connection.exec(command, listener, options.signal);
      } catch (error) {
        options.signal.throwIfAborted();
        // A shared connection can die unnoticed, as in a reboot. Nothing has been sent to run, so dial again.
        const isRepeat = deadline !== undefined;
        deadline ??= Date.now() + this.connectTimeout;
        if (!connection.lost || (isRepeat && (options.once || Date.now() > deadline))) {
          throw new Error(`${this.name} opened no session: ${connection.lost ?? messageOf(error)}.`);
        }
        if (isRepeat) await sleep(250);
      }
    }
  }

  async logs(options: CallOptions): Promise<Map<string, Uint8Array>> {
    const logs = new Map<string, Uint8Array>();
    for (const unit of journalUnits) {
      const read = `journalctl --no-pager -x -n 20000 -u ${unit}`;
      const text = (): string =>
        `systemctl cat ${unit} >/dev/null 2>&1 || exit 0; sudo -n ${read} || ${read}`;
      const journal = await capture(this, `Reading the journal of ${unit}`, { ...options, text });
      if (journal.length > 0) logs.set(`${unit}_${this.host}.log`, journal);
    }
    return logs;
  }
}
