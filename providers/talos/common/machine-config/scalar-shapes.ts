import { parseDuration } from "terrasmith";
import { custom } from "./shape.js";
import { isList, spelling } from "./tree.js";

/** A duration, respelled as Go prints it: `90m` is `1h30m0s`. */
export const duration = custom('a duration such as "8h"', (value) => {
  let milliseconds: number;
  try {
    milliseconds = parseDuration(spelling(value) ?? "");
  } catch {
    return undefined;
  }
  if (milliseconds === 0) return "";
  if (milliseconds < 1000) return spelling(value);
  const hours = Math.floor(milliseconds / 3_600_000);
  const minutes = Math.floor(milliseconds / 60_000) % 60;
  return `${hours ? `${hours}h` : ""}${hours || minutes ? `${minutes}m` : ""}${(milliseconds % 60_000) / 1000}s`;
});

const PREFIXES = ["", "k", "M", "G", "T", "P"];

/** A size, respelled as Talos prints it: in decimal units where they are short and exact, else in bytes. */
export const diskSize = custom('a size such as "10 GB"', (value) => {
  const [, amount, prefix = "", binary] =
    /^(\d+(?:\.\d+)?) ?(?:([kmgtp])(i)?)?b?$/i.exec(spelling(value) ?? "") ?? [];
  if (amount === undefined) return undefined;
  const power = PREFIXES.findIndex((known) => known.toLowerCase() === prefix.toLowerCase());
  const bytes = Math.floor(Number(amount) * (binary ? 1024 : 1000) ** power);
  if (bytes === 0 || bytes % 1000 !== 0) return bytes;
  const unit = Math.min(Math.floor(Math.log10(bytes) / 3), PREFIXES.length - 1);
  const scaled = bytes / 1000 ** unit;
  const short = scaled.toFixed(scaled < 10 ? 1 : 0);
  return Number(short) === scaled ? `${short} ${PREFIXES[unit]}B` : bytes;
});

/** The value of a command-line flag. From Talos 1.13 a list repeats the flag. */
export const argument = custom("text or a list of text", (value) => {
  if (!isList(value)) return spelling(value);
  const values = value.flatMap((element) => spelling(element) ?? []);
  return values.length === value.length ? values : undefined;
});

/** An embedded manifest, from which Talos drops leading blank lines. */
export const manifest = custom("text", (value) => spelling(value)?.replace(/^[\t\n\v\f\r]+/, ""));
