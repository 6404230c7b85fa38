/** One shell word that stands for exactly this text. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Like `quote`, but a leading `~`, `~user` or `$HOME` means that home folder, and the path never looks like an option. */
export function quotePath(path: string): string {
  const [, home, rest = ""] = /^(~(?:[A-Za-z_][\w.-]*)?|\$HOME|\$\{HOME\})(?:\/(.*))?$/s.exec(path) ?? [];
  if (home === undefined) return quote(path.startsWith("/") ? path : `./${path}`);
  return `${home.startsWith("$") ? '"$HOME"' : home}/${quote(rest)}`;
}

/** Any bytes as one line of ASCII, which survives `read -r` in every locale and which `printf %b` turns back. */
export function encodeLine(bytes: Buffer): Buffer {
  const octal = (byte: string): string => `\\0${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return Buffer.from(`${bytes.toString("latin1").replace(/[^ -[\]-~]/g, octal)}\n`);
}
