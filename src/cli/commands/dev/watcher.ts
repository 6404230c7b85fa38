import { existsSync, type FSWatcher, watch } from "node:fs";
import { dirname, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Watches the folders of source files rather than the files, which editors replace on saving. */
export class SourceWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  #changed = false;
  #wake = (): void => {};

  add(sources: readonly string[]): void {
    for (const folder of new Set(sources.map(dirname))) {
      if (folder.split(sep).includes("node_modules") || !existsSync(folder)) continue;
      const watcher = watch(folder, (_event, name) => {
        if (!/\.([cm]?[jt]sx?|json|txt)$/.test(name ?? "")) return;
        this.#changed = true;
        this.#wake();
      });
      // An earlier one is deaf if the folder was removed and made again, as by a change of branch.
      this.#watchers.get(folder)?.close();
      this.#watchers.set(folder, watcher);
    }
  }

  /** Resolves once something has changed since the last call, even during a build, or after `limit` ms. */
  async next(limit?: number): Promise<void> {
    if (!this.#changed) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (limit !== undefined) setTimeout(resolve, limit).unref();
      });
    }
    // One save is several events.
    await sleep(50);
    this.#changed = false;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }
}
