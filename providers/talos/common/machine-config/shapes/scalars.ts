import { isAmbiguous, resolve } from "../plain-scalars.js";
import { at, Bare, isList, resolveAll, type Scalar, spelling } from "../tree.js";
import {
  always,
  forgotten,
  type ListShape,
  list,
  map,
  optional,
  replaced,
  type ScalarShape,
  type Shape,
  section,
} from "./shape.js";

/** A type that is parsed from a scalar's text. `parse` gives nothing for a text that Talos refuses. */
export function parsed(
  expected: string,
  parse: (text: string) => Scalar | undefined,
  zero: Scalar = "",
): ScalarShape {
  return {
    kind: "scalar",
    expected,
    zero,
    read(value) {
      const text = spelling(value);
      return text === undefined ? undefined : parse(text);
    },
  };
}

export const text: Shape = parsed("text", (value) => value);
export const texts: Shape = list(text);
export const textMap: Shape = map(text);
export const keptText: Shape = always(text);
export const keptTexts: Shape = always(texts);

export const boolean: Shape = {
  kind: "scalar",
  expected: "true or false, without quotes",
  zero: false,
  replaced: true,
  read(value) {
    const word = spelling(value) ?? "";
    if (/^(y|yes|on|n|no|off)$/i.test(word)) return /^(y|on)/i.test(word);
    const truth = resolveAll(value);
    return typeof truth === "boolean" ? truth : undefined;
  },
};
export const flag: Shape = optional(boolean);

function whole(least: bigint, most: bigint, range: string): ScalarShape {
  return {
    kind: "scalar",
    expected: `a whole number${range}, without quotes`,
    zero: 0,
    read(value) {
      const number = resolveAll(value);
      if (typeof number !== "bigint" && !(typeof number === "number" && Number.isInteger(number))) return;
      return number >= least && number <= most ? number || 0 : undefined;
    },
  };
}

export const integer: Shape = whole(-(2n ** 63n), 2n ** 63n - 1n, "");
export const int32: Shape = whole(-(2n ** 31n), 2n ** 31n - 1n, " of at most 32 bits");
export const uint8: Shape = whole(0n, 255n, " from 0 to 255");
export const uint16: Shape = whole(0n, 65_535n, " from 0 to 65535");
export const uint32: ScalarShape = whole(0n, 2n ** 32n - 1n, " from 0 to 4294967295");
export const uint64: Shape = whole(0n, 2n ** 64n - 1n, " from 0 up");

export const fileMode: Shape = always({
  ...uint32,
  expected: "a file mode such as 0o644, without quotes",
  write: (mode) => new Bare(`0o${Number(mode).toString(8)}`),
});

/** One of some words, with spaces between them here, in any letter case. The first counts as empty. */
export function oneOf(words: string): ScalarShape {
  const choices = words.split(" ");
  const find = (word: string): string | undefined =>
    choices.find((choice) => choice.toLowerCase() === word.toLowerCase());
  return parsed(`one of ${choices.join(", ")}`, find, choices[0]);
}

/** The value of a command-line flag. From Talos 1.13 a list repeats the flag. */
const argument: Shape = {
  kind: "scalar",
  expected: "text or a list of text",
  zero: "",
  replaced: true,
  read(value) {
    if (!isList(value)) return spelling(value);
    const values = value.filter((element) => element !== null).map(spelling);
    return values.every((element) => element !== undefined) ? values : undefined;
  },
  write(value) {
    // Here alone, Talos does not quote what only YAML 1.1 would misread, such as `yes`.
    const spell = (word = ""): Bare | string =>
      word !== "<<" && isAmbiguous(word) && resolve(word).type === "string" ? new Bare(word) : word;
    if (isList(value)) return value.map((element) => spell(spelling(element)));
    return value === "" ? null : spell(spelling(value));
  },
};
export const extraArgs: Shape = map(argument);

/** An embedded manifest, from which Talos drops leading blank lines. */
export const manifest: Shape = parsed("text", (value) => value.replace(/^[\t\n\v\f\r]+/, ""));

/** A CEL expression. */
export const expression: Shape = forgotten(text);

export const base64: Shape = replaced(
  parsed("base64", (value) => {
    const joined = value.replace(/[\r\n]/g, "");
    const isValid = joined.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(joined);
    return isValid ? Buffer.from(joined, "base64").toString("base64") : undefined;
  }),
);

export const keyPair: Shape = replaced(section({ crt: always(base64), key: always(base64) }));
export const acceptedCAs: Shape = list(section({ crt: always(base64) }));

/** Matches the elements of a list by one field, which may be empty in both. */
export const sameBy =
  (key: string): ListShape["matches"] =>
  (old, patch) =>
    (resolveAll(at(old, key) ?? "") || "") === (resolveAll(at(patch, key) ?? "") || "");
