// Runs the provider whose entry is the argument, and keeps each of its replies, and the requests that led to it.
import { writeFileSync } from "node:fs";
import { definitionOf } from "../../../src/define/definitions.js";
import { Session } from "../../../src/lifecycle/runtime/session.js";
import { findMethod } from "../../../src/plugin/methods.js";
import { replyFile, serveWith } from "./serve.js";
import { withTraffic } from "./watch.js";

const { default: plugin } = await import(process.argv[2] ?? "");
const session = new Session(definitionOf(plugin), { env: process.env, log: undefined });

await serveWith((path) => async (request, send) => {
  const [reply, rounds] = await withTraffic(() => findMethod(session, path)?.(request, send));
  const line = Buffer.from(`${JSON.stringify(rounds)}\n`);
  writeFileSync(replyFile(path, request), Buffer.concat([line, reply ?? new Uint8Array()]));
  return reply;
});
