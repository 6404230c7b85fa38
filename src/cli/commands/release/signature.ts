import { spawnSync } from "node:child_process";

/** A detached, binary OpenPGP signature, which is the form that registries take. */
export function sign(contents: string | Uint8Array, key: string): Uint8Array {
  const args = ["--local-user", key, "--no-armor", "--detach-sign", "--output", "-"];
  const { error, status, stdout, stderr } = spawnSync("gpg", ["--batch", ...args], { input: contents });
  if (status === 0) return stdout;
  if (status === null) throw new Error(`Cannot run gpg: ${error?.message}. Install GnuPG to sign a release.`);
  throw new Error(
    `gpg could not sign with the key "${key}". \`gpg --list-secret-keys\` shows the keys it has.\n${stderr.toString().trim()}`,
  );
}
