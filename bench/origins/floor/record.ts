// Runs the provider whose entry is the argument, and keeps each of its replies.
import { writeFileSync } from "node:fs";
import { definitionOf } from "../../../src/define/definitions.js";
import { Session } from "../../../src/lifecycle/runtime/session.js";
import { findMethod } from "../../../src/plugin/methods.js";
import { replyFile, serveWith } from "./serve.js";

const { default: plugin } = await import(process.argv[2] ?? "");
const session = new Session(definitionOf(plugin), { env: process.env, log: undefined });

await serveWith((path) => async (request, send) => {
  const reply = await findMethod(session, path)?.(request, send);
  writeFileSync(replyFile(path, request), reply ?? "");
  return reply;
});
