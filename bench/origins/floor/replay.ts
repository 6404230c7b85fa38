// A provider that does no work of its own: for each call it sends the requests that were recorded, and then the reply.
import { readFileSync } from "node:fs";
import { replyFile, serveWith } from "./serve.js";
import { sendAgain } from "./traffic.js";

void serveWith((path) => async (request) => {
  const recorded = readFileSync(replyFile(path, request));
  const end = recorded.indexOf("\n");
  await sendAgain(JSON.parse(recorded.toString("utf8", 0, end)));
  return recorded.subarray(end + 1);
});
