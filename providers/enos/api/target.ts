import type { Logger } from "terrasmith";

export type StreamName = "stdout" | "stderr";
export type OutputListener = (stream: StreamName, data: Buffer) => void;

/** How a command ended. */
export type Exit =
  | { readonly code: number; readonly outputCut?: boolean }
  | { readonly signal: string }
  /** `lost` says why nobody knows. `reported` is for a service's own word, which follows any output. */
  | { readonly lost: string; readonly reported?: boolean };

export interface CallOptions {
  readonly signal: AbortSignal;
  readonly log: Logger;
  /** Give up after one attempt to connect, as a refresh does. */
  readonly once?: boolean;
}

/** One command, running on a target. */
export interface Session {
  /** Settles after the last output, and never rejects. */
  readonly exit: Promise<Exit>;
  /** Resolves when there is room for more, or the session is over. */
  write(data: Uint8Array): Promise<void>;
  /** Absent where the protocol cannot close standard input. */
  readonly endInput?: () => void;
  close(): void;
}

/** Where the kinds of target differ, for the code that serves them all. */
export interface Traits {
  /** Commands start from an account's login shell, so a script without `#!` may expect that one. */
  readonly hasLoginShell?: boolean;
  /** Output that is still on its way when a process ends may be dropped. */
  readonly dropsLateOutput?: boolean;
  /** What runs its processes, where that is not its own process 1. */
  readonly supervisor?: string;
  /** The right that it takes to run a command, if that is more than an account. It completes "It needs". */
  readonly right?: string;
}

/** A place that runs commands: a host, a pod or a Nomad task. */
export interface Target {
  readonly traits: Traits;
  /** For messages, such as `ubuntu@10.0.0.5:22` or `pod default/vault-0`. */
  readonly name: string;
  /** How many milliseconds its shell may take to answer, if that was set. */
  readonly shellTimeout?: number;
  /** Starts `sh -c script`. */
  open(script: string, listener: OutputListener, options: CallOptions): Promise<Session>;
  /** The target's own logs by file name, to help explain a failed command. A host adds the journal of `unit`. */
  logs(options: CallOptions, unit?: string): Promise<Map<string, Uint8Array>>;
}

/** The link broke before a command's result arrived, so it may have run or not. */
export class CutOffError extends Error {}

/** A fault in the settings of a transport or of its server, which no retry can mend. */
export class SettingError extends Error {}
