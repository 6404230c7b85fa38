import { connect, createServer, type Server, type Socket } from "node:net";
import { urlToHttpOptions } from "node:url";
import { gatewayPage, noFault, takesEffect } from "./fault.js";
import type { Traffic } from "./traffic.js";

/**
 * A server that passes each TCP connection on to `target`, unless a fault says otherwise. It cannot see into the
 * stream, so a request is a turn: what the client sends until the service next speaks.
 */
export function tcpRelay(target: URL, traffic: Traffic): Server {
  const host = urlToHttpOptions(target).hostname ?? undefined;
  return createServer({ noDelay: true }, (client) => {
    relay(client, connect({ host, port: Number(target.port), noDelay: true }), traffic);
  });
}

function relay(client: Socket, server: Socket, traffic: Traffic): void {
  let fault = noFault;
  let clientHasTurn = false;
  let spoiled = false;

  client.on("close", () => server.destroy());
  server.on("error", () => client.destroy());
  server.on("end", () => spoiled || client.end());

  client.on("data", async (bytes) => {
    if (spoiled) return;
    if (!clientHasTurn) fault = traffic.decide("turn");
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
    else if (kind === "silence") traffic.silence(client);
    else client.destroy();
  });
}
