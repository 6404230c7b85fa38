import { messageOf } from "../../async/message.js";
import type { Logger } from "../../define/context.js";
import { isPlainRecord } from "../../values/plain.js";

export interface LogEntry {
  readonly level: keyof Logger;
  readonly message: string;
  readonly fields: Readonly<Record<string, unknown>>;
}

/** Undefined where nobody would read the entries, which are then not even masked. */
export type WriteLog = ((entry: LogEntry) => void) | undefined;

const silent: Logger = { trace() {}, debug() {}, info() {}, warn() {}, error() {} };

export function createLogger(write: WriteLog, mask: (text: string) => string): Logger {
  if (!write) return silent;
  const printable = (_key: string, value: unknown): unknown => {
    if (value instanceof Error) return mask(messageOf(value));
    if (isPlainRecord(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), item]));
    }
    if (typeof value === "string" || typeof value === "bigint") return mask(String(value));
    return typeof value === "number" && mask(String(value)) !== String(value) ? mask(String(value)) : value;
  };
  const masked = (fields: object): LogEntry["fields"] => {
    try {
      return JSON.parse(JSON.stringify(fields, printable));
    } catch {
      // A cycle among the fields must not fail the operation that logged them.
      return { fields: "not printable" };
    }
  };
  const at =
    (level: keyof Logger): Logger["info"] =>
    (message, fields) =>
      write({ level, message: mask(String(message)), fields: fields ? masked(fields) : {} });
  return { trace: at("trace"), debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}
