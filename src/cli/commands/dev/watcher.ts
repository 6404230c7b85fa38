import { existsSync, type FSWatcher, statSync, watch } from "node:fs";
import { dirname, join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Watches the folders of source files rather than the files, which editors replace on saving. */
export class SourceWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #sources = new Set<string>();
  #changed = false;
  #wake = (): void => {};

  /** A source may be a folder of assets, in which any file counts. */
  add(sources: readonly string[]): void {
    for (const source of sources) this.#sources.add(source);
    const isFolder = (path: string): boolean =>
      statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
    for (const folder of new Set(sources.map((path) => (isFolder(path) ? path : dirname(path))))) {
      if (folder.split(sep).includes("node_modules") || !existsSync(folder)) continue;
      const watcher = watch(folder, (_event, name) => {
        const isSource = this.#sources.has(folder) || this.#sources.has(join(folder, name ?? ""));
        if (!isSource && !/\.([cm]?[jt]sx?|json|txt)$/.test(name ?? "")) return;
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
