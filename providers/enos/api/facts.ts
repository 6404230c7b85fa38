import { parseOsRelease } from "./os-release.js";
import { capture } from "./shell/capture.js";
import type { CallOptions, Target } from "./target.js";

/** A fact that the target does not tell is "". */
export type Facts = Record<
  "arch" | "distro" | "distro_version" | "hostname" | "pid1" | "platform" | "platform_version",
  string
>;

const goArchitectures = new Map([
  ["x86_64", "amd64"],
  ["aarch64", "arm64"],
]);

// Each answer ends in NUL, which none can contain. lsb_release can be slow, so it runs only when needed.
const program = String.raw`
answer() { enos_answer=$("$@") || enos_answer=; printf '%s\000' "$enos_answer"; }
release() { if [ -e /etc/os-release ]; then cat /etc/os-release; else cat /usr/lib/os-release; fi; }
init() { ps -p 1 -c -o command= || cat /proc/1/comm; }
unless_set() {
  case "$enos_newline$enos_release" in
    *"$enos_newline$1="[A-Za-z0-9]* | *"$enos_newline$1="[\"\'][A-Za-z0-9]*) ;;
    *) lsb_release "$2" ;;
  esac
}
enos_newline='
'
answer release
enos_release=$enos_answer
answer unless_set ID -si
answer unless_set VERSION_ID -sr
answer uname -m
answer uname -n
answer uname -s
answer uname -r
`;

/** Asks for every fact in one round trip. */
export async function gatherFacts(target: Target, options: CallOptions): Promise<Facts> {
  const { supervisor } = target.traits;
  const text = (): string => `(${program}${supervisor ? "" : "answer init"}) </dev/null 2>/dev/null`;
  const reply = await capture(target, "Reading facts", { ...options, text });
  const [release = "", ...answers] = reply.toString().split("\0");
  const [lsbId = "", lsbVersion = "", machine = "", hostname = "", system = "", kernel = "", init = ""] =
    answers.map((answer) => answer.trim());
  const values = parseOsRelease(release);
  return {
    arch: goArchitectures.get(machine) ?? machine,
    distro: values.get("ID") || lsbId.toLowerCase(),
    distro_version: values.get("VERSION_ID") || lsbVersion.toLowerCase(),
    hostname,
    pid1: supervisor ?? init,
    platform: system.toLowerCase(),
    platform_version: kernel,
  };
}
