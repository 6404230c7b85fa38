/**
 * Takes the Authenticode signature off a 64-bit Windows program. Node's would no longer match, and a broken
 * one alarms virus scanners and keeps `signtool` from adding the author's own.
 */
export function withoutAuthenticode(program: Buffer): Buffer {
  const optionalHeader = program.readUInt32LE(60) + 24;
  const [checksum, certificateTable] = [optionalHeader + 64, optionalHeader + 144];
  // The table is the last thing in the file.
  const unsigned = Buffer.from(program.subarray(0, program.readUInt32LE(certificateTable) || program.length));
  return unsigned.fill(0, certificateTable, certificateTable + 8).fill(0, checksum, checksum + 4);
}
