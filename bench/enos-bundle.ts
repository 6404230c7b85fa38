import { randomBytes } from "node:crypto";
import { closeSync, openSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Zip, ZipPassThrough } from "fflate";
import { program, Sshd } from "../providers/enos/test/fixtures/sshd.js";
import { workspace } from "../src/testing/driver/index.js";
import { installPrograms } from "../test/support/install-programs.js";
import { watchMemory } from "./memory.js";
import { run, seconds } from "./timing.js";

const mebibytes = 1024;

/** A zip of one file that is stored as it is, so that all of its size travels. */
function writeZip(path: string): void {
  const output = openSync(path, "w");
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    writeSync(output, bytes);
  });
  const file = new ZipPassThrough("big");
  zip.add(file);
  const chunk = randomBytes(2 ** 20);
  for (let count = 1; count <= mebibytes; count++) file.push(chunk, count === mebibytes);
  zip.end();
  closeSync(output);
}

export async function benchBundle(): Promise<string[]> {
  installPrograms(["terraform", "sshd", "ssh-keygen"]);
  const sshd = await Sshd.start();
  const memory = watchMemory(sshd.dir);
  const providers = { enos: new URL("../providers/enos/index.ts", import.meta.url) };
  const tf = await workspace({
    cli: program("terraform"),
    providers,
    env: { ...memory.env, TF_LOG_PROVIDER: undefined },
  });
  try {
    writeZip(join(tf.dir, "big.zip"));
    await tf.write(`resource "enos_bundle_install" "big" {
      path        = "big.zip"
      destination = "~/bundle"
      transport   = ${JSON.stringify({ ssh: sshd.transport })}
    }`);
    const time = await seconds(() => run(tf, "apply", "-auto-approve"));
    const { size } = statSync(join(sshd.home, "bundle/big"));
    if (size !== mebibytes * 2 ** 20) throw new Error(`Only ${size} bytes were installed.`);
    return [
      `enos_bundle_install, 1 GB: peak memory of the provider ${memory.take()} MB; the whole apply ${time.toFixed(1)} s`,
    ];
  } finally {
    await tf.close();
    await sshd.close();
  }
}
