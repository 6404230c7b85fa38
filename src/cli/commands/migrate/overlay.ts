import { lstat, mkdir, readdir, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/**
 * A private view of the whole file system in which files can be changed. Whatever is not changed is a
 * link to the real thing, so `../modules` and `file("../key")` work, and nothing large is copied.
 */
export class Overlay {
  constructor(readonly root: string) {}

  /** Where a real, absolute path is in this view. */
  path(real: string): string {
    return join(this.root, real);
  }

  /** Makes a folder the overlay's own, so that what is created in it does not reach the real one. */
  async own(folder: string): Promise<void> {
    if (folder !== dirname(folder)) await this.own(dirname(folder));
    const path = this.path(folder).replace(/\/$/, "");
    if ((await lstat(path).catch(() => undefined))?.isDirectory()) return;
    // `get` makes a link for a module with an absolute source, which the real folder may not have yet.
    const target = await realpath(path).catch(() => folder);
    await rm(path, { force: true });
    await mkdir(path);
    // A folder above the user's own may be closed to listing.
    const names = await readdir(target).catch(() => []);
    await Promise.all(names.map((name) => symlink(join(target, name), join(path, name))));
  }

  async hide(real: string): Promise<void> {
    await this.own(dirname(real));
    await rm(this.path(real), { force: true });
  }

  async write(real: string, latin1: string): Promise<void> {
    await this.hide(real);
    await writeFile(this.path(real), latin1, "latin1");
  }

  /** Puts an empty folder in the place of a real one. */
  async empty(folder: string): Promise<void> {
    await this.hide(folder);
    await mkdir(this.path(folder));
  }
}
