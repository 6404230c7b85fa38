/** Undoes an editor's BOM and line ends. The first line decides, since a Unix script may hold CRLF as data. */
export function withUnixLines(script: Buffer): Buffer {
  const text = script.toString("latin1").replace(/^\xEF\xBB\xBF/, "");
  // With CR alone between its lines, it would be one long comment, and succeed without running.
  if (/^#[^\n]*$/.test(text)) return Buffer.from(text.replaceAll("\r", "\n"), "latin1");
  return Buffer.from(hasWindowsLines(text) ? text.replaceAll("\r\n", "\n") : text, "latin1");
}

function hasWindowsLines(text: string): boolean {
  const firstLine = text.slice(0, text.indexOf("\n") + 1);
  if (!firstLine.endsWith("\r\n") || firstLine.includes("\0")) return false;
  // Terraform turns the escapes in "tr -d '\r\n'" into a CRLF that is data. It shows by the quote left open.
  const unquoted = firstLine.replace(/\\.|'[^']*'|"[^"]*"|(?:^|\s)#.*/g, "");
  return text.endsWith("\r\n") || !/['"]/.test(unquoted);
}
