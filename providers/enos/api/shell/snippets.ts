// Pieces of shell text that the provider's own programs share.
import { quote } from "./quote.js";

/** The status with which a shell, and so `needs`, reports a missing program. */
export const notInstalled = 127;

export function fail(message: string, status = 1): string {
  return `{ printf '%s\\n' ${quote(message)} >&2; exit ${status}; }`;
}

/** Fails, naming the program, unless the target has it. `word` is how the shell is to find it. */
export function needs(program: string, word = quote(program)): string {
  return `command -v ${word} >/dev/null || ${fail(`The target needs ${program}, which is not installed.`, notInstalled)}`;
}

interface RootOptions {
  /** Shell words, which are expanded as the user who logged in. The script finds them in `$1` and so on. */
  readonly words?: readonly string[];
  /** Runs as that user if `sudo` is refused, in place of failing. */
  readonly ifAllowed?: boolean;
}

/**
 * Runs a script as root, until its first failure. It travels on standard input, because `sudo` logs its arguments,
 * and in braces, so that the shell has read all of it before any of it runs.
 */
export function asRoot(script: string, { words = [], ifAllowed }: RootOptions = {}): string {
  const body = `{\nset -e\numask 022\nPATH=$PATH:/usr/sbin:/sbin\n${script}\n} </dev/null`;
  const refused = ifAllowed
    ? "enos_sudo="
    : fail("This needs root: log in as root, or allow `sudo /bin/sh` without a password.");
  return `enos_sudo=
if [ "$(id -u)" != 0 ]; then
  enos_sudo="sudo -n"
  $enos_sudo /bin/sh -c : </dev/null ${ifAllowed ? "2>/dev/null " : ""}|| ${refused}
fi
printf %s ${quote(body)} | $enos_sudo /bin/sh -s -- ${words.join(" ")}`;
}
