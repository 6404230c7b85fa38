// The main script of a single executable. It holds the bundle's files as assets, since `require` there
// reaches only Node's own modules.
import { getAsset } from "node:sea";
import { compileFunction } from "node:vm";
import { chunkParameters, serveBundle } from "./chunk-loader.js";

serveBundle((name) => ({
  run: compileFunction(getAsset(name, "utf8"), chunkParameters, { filename: name }),
  filename: process.execPath,
}));
