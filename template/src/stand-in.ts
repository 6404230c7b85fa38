// A JSON API on loopback that keeps notes as files, so that the example and the test need no account.
// Delete it once the provider talks to your service.
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";

/** Serves `POST /notes`, and `GET`, `PATCH` and `DELETE` of `/notes/NAME`, until the process ends. Gives its URL. */
export async function startStandIn(directory: string): Promise<string> {
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(directory, request).catch(
      (error) => [500, { message: `${error}` }] as const,
    );
    response.writeHead(status, { "content-type": "application/json", connection: "close" });
    response.end(JSON.stringify(body));
  });
  await once(server.unref().listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function answer(directory: string, request: IncomingMessage): Promise<[number, object]> {
  const { method, url = "" } = request;
  const sent = (method === "POST" || method === "PATCH" ? await json(request) : {}) as {
    name?: string;
    text?: string;
  };
  const name = sent.name ?? decodeURIComponent(url.replace("/notes/", ""));
  const path = resolve(directory, `${encodeURIComponent(name)}.txt`);
  if (method === "POST" && existsSync(path)) return [409, { message: `The note ${name} already exists.` }];
  if (method !== "POST" && !existsSync(path)) return [404, { message: `There is no note ${name}.` }];

  mkdirSync(directory, { recursive: true });
  if (sent.text !== undefined) writeFileSync(path, sent.text);
  const note = { name, path, text: readFileSync(path, "utf8") };
  if (method === "DELETE") rmSync(path);
  return [200, note];
}
