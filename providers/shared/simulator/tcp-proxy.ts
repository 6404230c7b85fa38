import { connect, createServer, type Socket } from "node:net";
import { Faults, gatewayPage, noFault, takesEffect } from "./faults.js";
import { type Listener, listen } from "./listen.js";

export interface TcpProxy extends Listener {
  readonly faults: Faults;
}

/**
 * Puts a real server on a loopback port behind faults. It cannot see into the stream, so a request is a
 * turn: what the client sends until the server next speaks. Refusals other than the HTML page are cuts.
 */
export async function serveTcpProxy(options: {
  target: number;
  faults?: Faults | undefined;
}): Promise<TcpProxy> {
  const { target, faults = new Faults() } = options;
  const proxy = createServer({ noDelay: true }, (client) => {
    relay(client, connect({ host: "127.0.0.1", port: target, noDelay: true }), faults);
  });
  return { ...(await listen(proxy)), faults };
}

function relay(client: Socket, server: Socket, faults: Faults): void {
  let fault = noFault;
  let clientHasTurn = false;
  let spoiled = false;

  client.on("close", () => server.destroy());
  server.on("error", () => client.destroy());
  server.on("end", () => spoiled || client.end());

  client.on("data", async (bytes) => {
    if (spoiled) return;
    if (!clientHasTurn) fault = faults.next("turn");
    clientHasTurn = true;
    if (takesEffect(fault)) {
      server.write(bytes);
      return;
    }
    spoiled = true;
    await fault.onHit?.();
    if (fault.kind === "html") client.end(gatewayPage);
    else client.destroy();
  });

  server.on("data", async (bytes) => {
    if (spoiled) return;
    const { kind, onHit } = clientHasTurn ? fault : noFault;
    clientHasTurn = false;
    spoiled = kind !== "none";
    if (onHit) {
      server.pause();
      await onHit();
      server.resume();
    }
    if (kind === "none") client.write(bytes);
    else if (kind === "truncate") client.end(bytes.subarray(0, bytes.length >> 1));
    else if (kind === "cut-after") client.destroy();
  });
}
