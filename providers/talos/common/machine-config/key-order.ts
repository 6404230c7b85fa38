const isLetter = (character = ""): boolean => /\p{L}/u.test(character);
const isDigit = (character = ""): boolean => /\d/.test(character);

/** Orders the keys of a map as Talos writes them: `a2` before `a10`, and `a-b` before `ab`. */
export function compareKeys(left: string, right: string): number {
  const [a, b] = [[...left], [...right]];
  const index = a.findIndex((character, place) => character !== b[place]);
  if (index < 0 || index >= b.length) return a.length - b.length;
  const byCodePoint = (a[index]?.codePointAt(0) ?? 0) - (b[index]?.codePointAt(0) ?? 0);
  if (isLetter(a[index]) && isLetter(b[index])) return byCodePoint;
  // A letter comes first where it ends a number, and last elsewhere.
  if (isLetter(a[index]) || isLetter(b[index])) return isLetter(a[index]) === isDigit(a[index - 1]) ? -1 : 1;

  // After other digits a zero is significant, which a leading 1 makes it.
  const isInNumber = isDigit(a.slice(0, index).findLast((character) => character !== "0"));
  const lead = isInNumber && [a[index], b[index]].includes("0") ? "1" : "0";
  const [first = "", second = ""] = [a, b].map((key) => /^\d*/.exec(key.slice(index).join(""))?.[0]);
  const byValue = Number(BigInt.asIntN(64, BigInt(lead + first)) - BigInt.asIntN(64, BigInt(lead + second)));
  return byValue || first.length - second.length || byCodePoint;
}
