import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Address, formatAddress } from "../package/address.js";
import { type Files, writeFiles } from "../package/files.js";

const script = `const { plugin, serve } = require(process.argv[1]); serve(plugin, { reattach: process.argv[2] });`;

/** A provider that stays running under Node's inspector, for the CLI to attach to. */
export class DebugServer {
  #running: { child: ChildProcess; closed: Promise<unknown>; folder: string } | undefined;

  constructor(private readonly port: number) {}

  async restart(files: Files, address: Address): Promise<void> {
    await this.stop();
    const folder = await mkdtemp(join(tmpdir(), "terrasmith-"));
    await writeFiles(folder, files);
    const flags = [`--inspect=127.0.0.1:${this.port}`, "--enable-source-maps"];
    const args = [...flags, "--eval", script, join(folder, "provider.cjs"), formatAddress(address)];
    const child = spawn(process.execPath, args, {
      stdio: ["ignore", "inherit", "inherit"],
      env: { ...process.env, PLUGIN_UNIX_SOCKET_DIR: folder },
    });
    this.#running = { child, closed: once(child, "close"), folder };
  }

  async stop(): Promise<void> {
    if (!this.#running) return;
    const { child, closed, folder } = this.#running;
    this.#running = undefined;
    // On any gentler signal, Node would wait for an attached debugger to leave.
    child.kill("SIGKILL");
    await closed;
    await rm(folder, { recursive: true, force: true });
  }
}
