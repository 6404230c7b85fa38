// Spellings that mean the same, such as those that `file()` and heredocs give.

/** Drops what an editor adds around a secret. Spaces stay, since a password may end in one. */
export function oneLine(text: string): string {
  return text.replace(/^\uFEFF|[\r\n]+$/g, "");
}

export function sameLine(a: string, b: string): boolean {
  return oneLine(a) === oneLine(b);
}

/** PEM readers take no indentation. */
export function unindent(pem: string): string {
  return pem
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .join("\n");
}

export function samePem(a: string, b: string): boolean {
  return a.replace(/\s/g, "") === b.replace(/\s/g, "");
}

export function sameMembers(a: string[], b: string[]): boolean {
  return JSON.stringify(a.toSorted()) === JSON.stringify(b.toSorted());
}
