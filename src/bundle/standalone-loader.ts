// The main script of a single executable. It holds the bundle's chunks as assets, since `require` there
// reaches only Node's own modules. `files/` lies beside it.
import { createRequire } from "node:module";
import { getAsset } from "node:sea";
import { compileFunction } from "node:vm";
import { chunkParameters, serveBundle } from "./chunk-loader.js";

serveBundle(
  (name) => ({
    run: compileFunction(getAsset(name, "utf8"), chunkParameters, { filename: name }),
    filename: process.execPath,
  }),
  createRequire(process.execPath),
);
