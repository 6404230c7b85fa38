import { type HttpServer, serveHttp } from "../../shared/simulator/http-server.js";

/** Tells every caller the same public address, by default one that is reserved for documentation. */
export function servePublicIp(address = "203.0.113.7"): Promise<HttpServer> {
  return serveHttp({ handle: () => ({ body: `${address}\n` }) });
}
