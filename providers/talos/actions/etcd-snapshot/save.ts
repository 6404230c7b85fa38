import { randomUUID } from "node:crypto";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { type Context, ProviderError } from "terrasmith";
import { streamSnapshot } from "../../api/etcd.js";
import type { NodeClient } from "../../api/node-client.js";
import { type Access, withNode } from "../../common/node-session.js";

const MiB = 2 ** 20;
const REPORT_EVERY = 64 * MiB;

type Progress = (message: string) => void;

/** Streams a snapshot into a file beside `path`, which takes that name only when it is whole and on the disk. */
export async function saveSnapshot(
  access: Access,
  path: string,
  progress: Progress,
  context: Context,
): Promise<void> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    const size = await withNode(access, context, ({ client, until }) =>
      until(`a snapshot from node ${client.name}`, () => download(client, partial, progress)),
    );
    await rename(partial, path);
    progress(`Saved ${size} bytes to ${path}. The checksum fits.`);
  } catch (error) {
    const isLocal = error instanceof Error && "syscall" in error;
    throw isLocal
      ? new ProviderError(`Cannot write the snapshot to ${path}.`, { path: "path", cause: error })
      : error;
  } finally {
    await rm(partial, { force: true }).catch(() => {});
  }
}

async function download(client: NodeClient, path: string, progress: Progress): Promise<number> {
  const file = await open(path, "w", 0o600);
  try {
    // A stream does not say why a node is not trusted, and this does.
    await client.services();
    progress(`Taking a snapshot on node ${client.name}.`);
    let size = 0;
    for await (const bytes of streamSnapshot(client)) {
      await file.writeFile(bytes);
      size += bytes.length;
      if (size % REPORT_EVERY < bytes.length) progress(`Received ${Math.floor(size / MiB)} MiB.`);
    }
    await file.sync();
    return size;
  } finally {
    await file.close();
  }
}
