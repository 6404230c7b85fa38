import { build } from "esbuild";
import { sdkFile } from "./split.js";

/** Compiles one of the two scripts that start a bundle: that of `main.cjs`, or of a single executable. */
export async function compileLoader(name: "loader" | "standalone-loader", buildHash = ""): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [sdkFile(`bundle/${name}`)],
    bundle: true,
    external: ["./provider.cjs"],
    define: { buildHash: JSON.stringify(buildHash) },
    supported: { "node-colon-prefix-require": true },
    minifyIdentifiers: true,
    platform: "node",
    target: name === "loader" ? "node8" : "node20.19",
    minifyWhitespace: true,
    write: false,
    logLevel: "silent",
  });
  return outputFiles.map((file) => file.text).join("");
}
