export type Environment = Readonly<Record<string, string | undefined>>;

/** Linux's limit on one `NAME=value` with the NUL that ends it. No system refuses less than this in all. */
const maxVariableBytes = 128 * 1024;

/** What each variable takes up when a process is started, largest first. */
export function variableSizes(environment: Environment): [name: string, bytes: number][] {
  return Object.entries(environment)
    .map(([name, value = ""]): [string, number] => [name, Buffer.byteLength(`${name}=${value}\0`)])
    .sort(([, left], [, right]) => right - left);
}

/** Whether some system would refuse to start a process with these variables. */
export function mayBeTooLarge(environment: Environment): boolean {
  return variableSizes(environment).reduce((total, [, bytes]) => total + bytes, 0) > maxVariableBytes;
}

export function exceedsLinuxLimit(environment: Environment): boolean {
  return variableSizes(environment).some(([, bytes]) => bytes > maxVariableBytes);
}

/** Names the largest variable and the limits. A shell could hold it, but could then start no program. */
export function describeSize(environment: Environment): string {
  const [[name, bytes] = ["", 0]] = variableSizes(environment);
  return (
    `The largest variable, ${name}, takes ${bytes} bytes with its name. Linux allows ${maxVariableBytes} for one, ` +
    "and usually 2 MiB for all. Put the value in a file, and pass its path."
  );
}
