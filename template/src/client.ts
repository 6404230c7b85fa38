// Stands in for your service's client. It keeps notes as files, so the example needs no account.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";

export interface Note {
  name: string;
  text: string;
  path: string;
}

export class Client {
  constructor(private readonly directory: string) {}

  /** Fails if the note exists already. */
  add(name: string, text: string): Promise<Note> {
    return this.write(name, text, "wx");
  }

  edit(name: string, text: string): Promise<Note> {
    return this.write(name, text, "w");
  }

  async get(name: string): Promise<Note | undefined> {
    const path = this.pathOf(name);
    try {
      return { name, path, text: await readFile(path, "utf8") };
    } catch (error) {
      // Only "not found" means gone. On any other failure, Terraform must keep the note in its state.
      if (error instanceof Error && "code" in error && error.code === "ENOENT") return undefined;
      throw error;
    }
  }

  remove(name: string): Promise<void> {
    return rm(this.pathOf(name), { force: true });
  }

  private async write(name: string, text: string, flag: string): Promise<Note> {
    const path = this.pathOf(name);
    await mkdir(this.directory, { recursive: true });
    await writeFile(path, text, { flag });
    return { name, text, path };
  }

  private pathOf(name: string): string {
    return resolve(this.directory, `${encodeURIComponent(name)}.txt`);
  }
}
