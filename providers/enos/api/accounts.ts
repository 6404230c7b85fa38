import { posix } from "node:path";
import { shell } from "./shell/capture.js";
import { quote } from "./shell/quote.js";
import { asRoot, needs } from "./shell/snippets.js";
import type { CallOptions, Target } from "./target.js";

/** What is wanted of an account. The target chooses what is left out. */
export interface Account {
  readonly name: string;
  readonly home?: string;
  readonly shell?: string;
  readonly uid?: string;
  /** The primary group's number or name. */
  readonly gid?: string;
}

export interface FoundAccount extends Required<Account> {
  /** The primary group's name. */
  readonly group: string;
}

const flags = [
  ["home", "-d"],
  ["shell", "-s"],
  ["uid", "-u"],
  ["gid", "-g"],
] as const;

/** Gives nothing only when the target says that it has no such account. */
export async function findAccount(
  target: Target,
  name: string,
  options: CallOptions,
): Promise<FoundAccount | undefined> {
  // getent exits with 2 for a name that it does not know.
  const text = `${needs("getent")}
getent passwd ${quote(name)} || { [ $? = 2 ]; exit; }
id -gn ${quote(name)} 2>/dev/null || :`;
  const [entry, group = ""] = (await shell(target, `Looking up user ${name}`, text, options)).split("\n");
  if (!entry) return undefined;
  const [, , uid = "", gid = "", , home = "", login = ""] = entry.split(":");
  return { name, uid, gid, home, shell: login, group };
}

/** Creates the account, or changes what differs. One that is as wanted needs no root. */
export async function ensureAccount(
  target: Target,
  wanted: Account,
  options: CallOptions,
): Promise<FoundAccount> {
  const { name } = wanted;
  const found = await findAccount(target, name, options);
  const changes = flagsOf(wanted, found);
  if (found && !changes) return found;
  const script = found ? `${needs("usermod")}\nusermod ${changes} ${quote(name)}` : addAccount(wanted);
  await shell(target, `${found ? "Changing" : "Creating"} user ${name}`, asRoot(script), options);
  const made = await findAccount(target, name, options);
  if (!made) throw new Error(`${target.name} does not list user ${name}, although it was created.`);
  return made;
}

/** Shell text for root, which creates a system account and its home folder unless the account exists. */
export function addAccount(account: Account): string {
  const name = quote(account.name);
  // useradd will not make a group that exists, as one may after its user was removed.
  const group = `if getent group ${name} >/dev/null; then set -- -g ${name}; else set -- -U; fi`;
  return `id -u ${name} >/dev/null 2>&1 || (
${needs("useradd")}
${account.gid ? "set --" : group}
${account.home ? `mkdir -p ${quote(posix.dirname(account.home))}` : ""}
useradd -m --system "$@" ${flagsOf(account)} ${name} || id -u ${name} >/dev/null 2>&1
)`;
}

/** The options of `useradd` and `usermod` for what is wanted and not yet so. */
function flagsOf(wanted: Account, found?: FoundAccount): string {
  const given = flags.flatMap(([key, flag]) => {
    const value = wanted[key];
    const isMet = value === found?.[key] || (key === "gid" && value === found?.group);
    return value && !isMet ? [`${flag} ${quote(value)}`] : [];
  });
  return given.join(" ");
}
