import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { MAX_SIZE, tooLarge } from "./machine-config/parse-yaml.js";

/** The file is there, but no patch could come from it. */
export class UnsuitableFile extends Error {}

/** The text of a patch file. No more than the limit is read, since a device has no size to check first. */
export async function readPatchFile(path: string): Promise<string> {
  // Opening a pipe would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if ((await file.stat()).isFIFO()) {
      throw new UnsuitableFile("it is a pipe, and a patch is read more than once. Save it as a file");
    }
    const bytes = await buffer(file.createReadStream({ end: MAX_SIZE, autoClose: false }));
    if (bytes.length > MAX_SIZE) throw new UnsuitableFile(tooLarge().message);
    if (!isUtf8(bytes) || bytes.includes(0))
      throw new UnsuitableFile("it is not UTF-8 text. Save it as UTF-8");
    return new TextDecoder().decode(bytes);
  } finally {
    await file.close();
  }
}
