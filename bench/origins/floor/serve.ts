import { hash } from "node:crypto";
import { writeSync } from "node:fs";
import { join } from "node:path";
import { type Method, serveCall } from "../../../src/plugin/grpc.js";
import { createPluginServer, listen, windowBytes } from "../../../src/plugin/listen.js";

/** The file that holds, for one call, a line with the requests to the service, and then the reply. */
export function replyFile(path: string, request: Uint8Array): string {
  return join(process.env.REPLIES ?? "", `${path.split("/").at(-1)}-${hash("sha1", request)}`);
}

/** Serves Terraform with the SDK's transport, and nothing else of it. */
export async function serveWith(methodAt: (path: string) => Method | undefined): Promise<void> {
  const { server, certificate } = createPluginServer(process.env.PLUGIN_CLIENT_CERT);
  server.on("session", (connection) => connection.setLocalWindowSize(windowBytes));
  server.on("stream", (stream, { ":path": path = "" }) => {
    if (path === "/plugin.GRPCController/Shutdown") process.exit(0);
    serveCall(stream, path.startsWith("/tfplugin6.") ? methodAt(path) : undefined);
  });
  const { network, address } = await listen(server);
  writeSync(1, `1|6|${network}|${address}|grpc|${certificate}\n`);
}
