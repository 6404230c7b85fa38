import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Files, writeFiles } from "../../../bundle/files.js";
import { interruption } from "../../support/interrupt.js";

const script = `Promise.resolve(require(process.argv[1])).then(({ plugin, serve }) => serve(plugin, { reattach: process.argv[2] }));`;

/**
 * Runs a provider under Node's inspector until Ctrl-C, for the CLI to attach to. An edit does not restart
 * it, since that could cut an apply short and lose what it had made.
 */
export async function serveForDebugger(files: Files, source: string, port: number): Promise<void> {
  const interrupted = interruption();
  const folder = await mkdtemp(join(tmpdir(), "terrasmith-"));
  try {
    await writeFiles(folder, files);
    console.log("Attach a debugger, and export this variable where you run Terraform. Ctrl-C stops it.\n");
    const flags = [`--inspect=127.0.0.1:${port}`, "--enable-source-maps"];
    const args = [...flags, "--eval", script, join(folder, "provider.cjs"), source];
    const child = spawn(process.execPath, args, {
      stdio: ["ignore", "inherit", "inherit"],
      env: { ...process.env, PLUGIN_UNIX_SOCKET_DIR: folder },
    });
    // On any gentler signal, Node would wait for an attached debugger to leave.
    interrupted.then(() => child.kill("SIGKILL"));
    const [code] = await once(child, "close");
    if (code) throw new Error(`The provider ended with code ${code}.`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
