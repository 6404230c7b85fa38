// Spellings that mean the same, such as those that `file()` and heredocs give.

/** Drops what an editor adds around a secret. Spaces stay, since a password may end in one. */
export function oneLine(text: string): string {
  return text.replace(/^\uFEFF|[\r\n]+$/g, "");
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

/** The service may list the same things in another order. */
export function sameMembers(a: readonly string[], b: readonly string[]): boolean {
  return JSON.stringify(a.toSorted()) === JSON.stringify(b.toSorted());
}

/** The ids of products, clouds, regions, zones, subnets, machine types and versions are all in lower case. */
export function plainId(id: string): string {
  return id.trim().toLowerCase();
}
