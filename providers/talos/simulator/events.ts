import { appendFileSync, writeFileSync } from "node:fs";

/** Told of each thing that happens to a machine. */
export type Observer = (
  machine: { readonly address: string; readonly hostname: string },
  event: string,
  details?: object,
) => void;

/** Empties a file, and gives an observer that adds a JSON line to it. Each is written before the node answers. */
export function eventFile(path: string): Observer {
  writeFileSync(path, "");
  return ({ address, hostname }, event, details) => {
    const line = { time: new Date().toISOString(), node: address, hostname, event, ...details };
    appendFileSync(path, `${JSON.stringify(line)}\n`);
  };
}
