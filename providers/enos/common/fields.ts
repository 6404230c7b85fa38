// Attributes of the types that install and run software. In an optional one, "" is the same as null.
import { posix } from "node:path";
import { matches, t } from "terrasmith";

/** One line, in which space at either end means nothing, such as the newline that `file()` keeps. */
export const line = t
  .string()
  .normalize((text) => text.trim())
  .check((text) => (/\p{Cc}/u.test(text) ? "must be one line, without control characters" : undefined));

export const filled = (text: string): string | undefined => (text === "" ? "must not be empty" : undefined);

export const absolutePath = line.check(matches(/^(\/|$)/, "an absolute path"));

/** systemd has no way to run a program whose path holds one. */
export const withoutQuotes = (path: string): string | undefined =>
  /["'\\]/.test(path) ? "must hold no quote or backslash" : undefined;

/** The program of a unit. */
export const programPath = line.check(matches(/^(\/.+|\w[\w.-]*)$/, "an absolute path"), withoutQuotes);

const systemFolder =
  /^\/*((bin|boot|dev|etc|home|lib|opt|root|run|sbin|srv|tmp|usr(\/+\w+)?|var(\/+(lib|log|tmp))?)\/*)?$/;

/** For a folder that is given to a service's account, with all that is in it. */
export const ownFolder = absolutePath.check((path) =>
  path && systemFolder.test(posix.normalize(path))
    ? "must be a folder of its own, since the service's user will own it"
    : undefined,
);

export const userName = line.check(
  matches(/^((?!\d+$)\w[\w.@-]*\$?)?$/, 'the name of an account, such as "vault"'),
);

export function unitName(fallback: string) {
  return line
    .normalize((name) => name.trim().replace(/(\.service)+$/, ""))
    .optional()
    .check(matches(/^(\w[\w:.@-]*)?$/, `the name of a unit, such as "${fallback}"`))
    .describe(`The systemd unit. \`${fallback}\` by default.`);
}

export function serviceUser(fallback: string) {
  return userName
    .optional()
    .describe(`The account that owns the files. It is created if it is missing. \`${fallback}\` by default.`);
}

export const license = t
  .string()
  .normalize((text) => text.replace(/^\uFEFF/, "").trim())
  .optional()
  .sensitive()
  .check((text) => (text.includes("\0") ? "must be text. Save its file as UTF-8" : undefined))
  .describe("The text of an enterprise license.");

export const manageService = t
  .boolean()
  .optional()
  .describe("`false` starts a unit that is there already, such as a package's, in place of writing one.");

/** They cover logging in, starting and waiting. */
export const serviceTimeouts = { create: "5m", update: "5m" };
