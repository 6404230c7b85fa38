/** Reads os-release(5) text. It is parsed, never sourced: some vendors' files would run a command. */
export function parseOsRelease(text: string): Map<string, string> {
  const values = new Map<string, string>();
  for (const line of text.split(/[\r\n]+/)) {
    const [, key, value = ""] = /^([A-Za-z_]\w*)=(.*)$/.exec(line.trim()) ?? [];
    if (key) values.set(key, unquote(value));
  }
  return values;
}

function unquote(value: string): string {
  const [, single, double] = /^(?:'([^']*)'|"((?:[^"\\]|\\.)*)")/.exec(value) ?? [];
  if (single !== undefined) return single;
  if (double !== undefined) return double.replace(/\\([$`"\\])/g, "$1");
  return value.replace(/\s#.*/, "").trimEnd().replace(/\\(.)/g, "$1");
}
