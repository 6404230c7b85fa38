// Gets Node's own builds, of the version that is running, and checks them against the release's checksums.
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { parseTar } from "nanotar";
import { messageOf } from "../../async/message.js";
import { cacheRoot } from "../../bundle/code-cache.js";
import { nodePlatform } from "../../bundle/targets.js";
import { HttpError, jsonClient } from "../../http/index.js";
import { sha256 } from "../hash.js";
import type { NodeBuild } from "./node-build.js";

const limits = { timeout: 15 * 60_000, maxReplyBytes: 256 * 2 ** 20, headers: { accept: "*/*" } };

/** A mirror often sends its clients on to where the file is stored. */
async function get(url: URL, redirects = 5): Promise<Uint8Array> {
  const client = jsonClient({ url: new URL("/", url).href, ...limits });
  try {
    return (await client.request("GET", url.pathname + url.search)).bytes;
  } catch (error) {
    const location = error instanceof HttpError && redirects > 0 ? error.reply?.headers.location : undefined;
    const next = location ? URL.parse(location, url.href) : undefined;
    if (!next || ![url.protocol, "https:"].includes(next.protocol)) throw error;
    return await get(next, redirects - 1);
  } finally {
    client.close();
  }
}

/** A file of the release: the one kept from an earlier time if it is sound, or else a new copy. */
async function releaseFile(
  name: string,
  problemWith: (bytes: Uint8Array) => string | undefined,
): Promise<Uint8Array> {
  const kept = join(cacheRoot(homedir()), `node-${process.version}`, name);
  const earlier = existsSync(kept) ? await readFile(kept) : undefined;
  if (earlier && !problemWith(earlier)) return earlier;

  // The variable that node-gyp reads.
  const mirror = process.env.NODEJS_ORG_MIRROR?.trim() || "https://nodejs.org/dist";
  const url = URL.parse(`${mirror.replace(/\/+$/, "")}/${process.version}/${name}`);
  if (!url) throw new Error("NODEJS_ORG_MIRROR is not a URL.");
  console.log(`Downloading ${name} from ${url.host}`);
  const bytes = await get(url);
  const problem = problemWith(bytes);
  if (problem) throw new Error(`${name} ${problem}.`);
  await mkdir(dirname(kept), { recursive: true, mode: 0o700 });
  await writeFile(`${kept}.${process.pid}`, bytes);
  await rename(`${kept}.${process.pid}`, kept);
  return bytes;
}

function unpack(archive: Uint8Array, isZip: boolean, paths: string[]): (Uint8Array | undefined)[] {
  const filter = ({ name }: { name: string }): boolean => paths.includes(name);
  const files = isZip
    ? unzipSync(archive, { filter })
    : Object.fromEntries(
        parseTar(new Uint8Array(gunzipSync(archive)), { filter }).map(({ name, data }) => [name, data]),
      );
  return paths.map((path) => files[path]);
}

async function download(target: string): Promise<NodeBuild> {
  const { os, cpu } = nodePlatform(target);
  const isWindows = os === "win32";
  const folder = `node-${process.version}-${isWindows ? "win" : os}-${cpu}`;
  const name = `${folder}.${isWindows ? "zip" : "tar.gz"}`;
  const listedIn = (sums: Uint8Array): string | undefined =>
    new TextDecoder()
      .decode(sums)
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .find(([, listed]) => listed === name)?.[0];

  const expected = listedIn(
    await releaseFile("SHASUMS256.txt", (sums) => (listedIn(sums) ? undefined : `does not list ${name}`)),
  );
  const archive = await releaseFile(name, (bytes) =>
    sha256(bytes) === expected
      ? undefined
      : `has the SHA-256 ${sha256(bytes)}, but SHASUMS256.txt says ${expected}`,
  );
  const paths = [`${folder}/${isWindows ? "node.exe" : "bin/node"}`, `${folder}/LICENSE`];
  const [program, licence] = unpack(archive, isWindows, paths);
  if (!program || !licence) throw new Error(`${name} does not hold ${paths.join(" and ")}.`);
  return {
    target,
    bytes: Buffer.from(program),
    licence: new TextDecoder().decode(licence),
    packer: process.execPath,
  };
}

/** Node's own build for a platform. Each is downloaded once, and checked at every use. */
export function downloadNodeBuild(target: string): Promise<NodeBuild> {
  return download(target).catch((error: unknown) => {
    throw new Error(
      `Cannot get Node ${process.version} for ${target}: ${messageOf(error)}\nSet NODEJS_ORG_MIRROR to a copy of nodejs.org/dist that can be reached, or give the program with --node.`,
    );
  });
}
