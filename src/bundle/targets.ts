// Platforms, in Go's words, as Terraform names them: `linux_amd64`.
const goNames: Readonly<Record<string, string>> = { win32: "windows", x64: "amd64", ia32: "386" };

/** This machine's platform. */
export const hostTarget = [process.platform, process.arch].map((name) => goNames[name] ?? name).join("_");

/** A platform in the words of Node and npm. */
export function nodePlatform(target: string): { os: string; cpu: string } {
  const [os = "", cpu = ""] = target
    .split("_")
    .map((word) => Object.keys(goNames).find((name) => goNames[name] === word) ?? word);
  return { os, cpu };
}

const elfMachines: Readonly<Record<number, string>> = { 62: "linux_amd64", 183: "linux_arm64" };
const machOCpus: Readonly<Record<number, string>> = { 16777223: "darwin_amd64", 16777228: "darwin_arm64" };
const peMachines: Readonly<Record<number, string>> = { 34404: "windows_amd64", 43620: "windows_arm64" };

function namedIn(bytes: Buffer): (string | undefined)[] {
  if (bytes.length < 64) return [];
  if (bytes.toString("latin1", 0, 4) === "\x7fELF") return [elfMachines[bytes.readUInt16LE(18)]];
  if (bytes.readUInt32LE(0) === 0xfeedfacf) return [machOCpus[bytes.readUInt32LE(4)]];
  // A universal file of macOS lists its parts, 20 bytes to each.
  if (bytes.readUInt32BE(0) === 0xcafebabe) {
    return [8, 28, 48].slice(0, bytes.readUInt32BE(4)).map((offset) => machOCpus[bytes.readUInt32BE(offset)]);
  }
  const machineOffset = bytes.readUInt32LE(60) + 4;
  if (bytes.toString("latin1", 0, 2) !== "MZ" || machineOffset + 2 > bytes.length) return [];
  return [peMachines[bytes.readUInt16LE(machineOffset)]];
}

/** The platforms that the header of a program or an addon names. None for any other file. */
export function executableTargets(contents: string | Uint8Array): string[] {
  if (typeof contents === "string") return [];
  const bytes = Buffer.from(contents.buffer, contents.byteOffset, contents.byteLength);
  return namedIn(bytes).filter((target) => target !== undefined);
}
