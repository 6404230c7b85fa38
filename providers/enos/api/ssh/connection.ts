import type { Client, ClientChannel } from "ssh2";
import { sleep, untilAborted } from "terrasmith";
import type { Exit, OutputListener, Session } from "../target.js";

/** OpenSSH's default MaxSessions, and Terraform's default parallelism. */
const maxChannels = 10;
/** About five seconds of refusals while none of our own channels is open. */
const maxIdleRefusals = 25;

/** A connection that is logged in, and runs a command on each of its channels. */
export class Connection {
  /** Why it ended, once it has. */
  lost: string | undefined;
  private readonly client: Client;
  private readonly onFree: () => void;
  private free = maxChannels;
  private running = 0;

  /** `onFree` is called whenever a channel can be reserved again. */
  constructor(client: Client, onFree: () => void) {
    this.client = client;
    this.onFree = onFree;
    client.on("error", ({ message }) => {
      this.lost ??= message;
    });
    client.prependListener("close", () => {
      this.lost ??= "the connection was closed";
    });
  }

  /** Sets a channel aside for one `exec`, if there is one to spare. */
  reserve(): boolean {
    if (this.free === 0) return false;
    this.free--;
    return true;
  }

  /** Starts a command on a channel that was reserved for it. */
  exec(command: string, listener: OutputListener, signal: AbortSignal): Promise<Session> {
    const opening = this.openReserved(command, listener, signal);
    return untilAborted(opening, signal).catch((error: unknown) => {
      opening.then((session) => session.close()).catch(() => {});
      throw error;
    });
  }

  tunnel(host: string, port: number): Promise<ClientChannel> {
    return new Promise((resolve, reject) => {
      this.client.forwardOut("127.0.0.1", 0, host, port, (error, channel) =>
        error ? reject(error) : resolve(channel),
      );
    });
  }

  close(): void {
    this.client.destroy();
  }

  private async openReserved(
    command: string,
    listener: OutputListener,
    signal: AbortSignal,
  ): Promise<Session> {
    const release = (): void => {
      this.free++;
      this.onFree();
    };

    // sshd frees a slot a little after the client sees it close, and MaxSessions may be lower than the default.
    for (let refusals = 0, idle = 0; ; refusals++) {
      try {
        signal.throwIfAborted();
        return await this.open(command, listener, release);
      } catch (error) {
        idle = this.running > 0 ? 0 : idle + 1;
        if (this.lost || signal.aborted || idle > maxIdleRefusals) {
          release();
          throw error;
        }
        await sleep(Math.min(5 * 2 ** refusals, 250));
      }
    }
  }

  private open(command: string, listener: OutputListener, release: () => void): Promise<Session> {
    return new Promise((resolve, reject) => {
      this.client.exec(command, (error, channel) =>
        error ? reject(error) : resolve(this.session(channel, listener, release)),
      );
    });
  }

  private session(channel: ClientChannel, listener: OutputListener, release: () => void): Session {
    this.running++;
    // sshd closes a channel only when its process ends, so nothing may wait for one that we have given up on.
    const done = new AbortController();
    done.signal.onabort = () => {
      this.running--;
      release();
    };
    channel.on("data", (data: Buffer) => listener("stdout", data));
    channel.stderr.on("data", (data: Buffer) => listener("stderr", data));
    // A write that races the close fails; the exit says what happened.
    channel.on("error", () => {});
    const stderrEnded = new Promise((resolve) => channel.stderr.once("end", resolve));
    const writers = new Set<() => void>();
    let over = false;
    const exit = new Promise<Exit>((resolve) => {
      channel.once("close", async (code?: number | null, signal?: string) => {
        over = true;
        done.abort();
        for (const wake of writers) wake();
        await stderrEnded;
        if (typeof code === "number") resolve({ code });
        else resolve(signal ? { signal } : { lost: this.lost ?? "the server closed the session" });
      });
    });
    const write = (data: Uint8Array): Promise<void> =>
      new Promise((resolve) => {
        const wake = (): void => {
          writers.delete(wake);
          resolve();
        };
        writers.add(wake);
        if (over) wake();
        else channel.write(data, wake);
      });
    const close = (): void => {
      channel.close();
      done.abort();
    };
    return { exit, write, endInput: () => channel.end(), close };
  }
}
