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

/** Like `quotePath`, but a name without a slash is looked for on `PATH`. */
export function quoteProgram(path: string): string {
  return path.includes("/") ? quotePath(path) : quote(path);
}

/** No result of `encodeField` holds it. */
export const fieldSeparator = "^";

/** Any bytes as ASCII on one line, which survives `read -r` in every locale and which `printf %b` turns back. */
export function encodeField(bytes: Buffer): string {
  const octal = (byte: string): string => `\\0${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return bytes.toString("latin1").replace(/[^ -[\]_-~]/g, octal);
}
