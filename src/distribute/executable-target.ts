const elfMachines: Readonly<Record<number, string>> = { 62: "linux_amd64", 183: "linux_arm64" };
const machOCpus: Readonly<Record<number, string>> = { 7: "darwin_amd64", 12: "darwin_arm64" };
const peMachines: Readonly<Record<number, string>> = { 34404: "windows_amd64", 43620: "windows_arm64" };

/** The platform that an executable's header names, in Go's words. */
export function executableTarget(bytes: Buffer): string | undefined {
  if (bytes.length < 64) return undefined;
  if (bytes.toString("latin1", 0, 4) === "\x7fELF") return elfMachines[bytes.readUInt16LE(18)];
  if (bytes.readUInt32LE(0) === 0xfeedfacf) return machOCpus[bytes.readUInt16LE(4)];
  const machineOffset = bytes.readUInt32LE(60) + 4;
  if (bytes.toString("latin1", 0, 2) !== "MZ" || machineOffset + 2 > bytes.length) return undefined;
  return peMachines[bytes.readUInt16LE(machineOffset)];
}
