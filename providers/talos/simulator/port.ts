import { connect, createServer } from "node:net";
import { type Listener, listen } from "../../shared/simulator/listen.js";

/** A port that outlives the servers behind it. Each connection goes where `target` says, is dropped, or with "nowhere" hangs. */
export function forwardingPort(
  target: () => number | "nowhere" | undefined,
  host?: string,
): Promise<Listener> {
  const server = createServer({ noDelay: true }, (client) => {
    const port = target();
    if (port === undefined) return void client.resetAndDestroy();
    if (port === "nowhere") return void client.on("error", () => {}).resume();
    const inner = connect({ port, host: "127.0.0.1", noDelay: true });
    inner.on("error", () => client.destroy());
    client.on("close", () => inner.destroy());
    client.pipe(inner).pipe(client);
  });
  return listen(server, 0, host);
}
