// A provider that does no work: it answers each request with the reply that was recorded for it.
import { readFileSync } from "node:fs";
import { replyFile, serveWith } from "./serve.js";

void serveWith((path) => async (request) => readFileSync(replyFile(path, request)));
