import { randomUUID } from "node:crypto";
import { type Launch, waitForStop } from "../commands.js";
import { describeSize, mayBeTooLarge } from "../environment-size.js";
import type { CallOptions, Exit, Session, Target } from "../target.js";
import { runProgram } from "./program.js";
import { quote } from "./quote.js";

/** Runs one script on the target, in one session, and leaves nothing there. */
export function runScript(target: Target, launch: Launch, options: CallOptions): Promise<Exit> {
  return runProgram(target, {
    ...options,
    signal: launch.signal,
    listener: launch.listener,
    text: () => wrapper(target, launch),
    data: launch.script,
    onEnd: launch.onEnd,
    stop,
  });
}

// Kubernetes and Nomad cannot signal a command, nor can every SSH server, so standard input stays open and one
// more line on it means "stop". Its mere end does not: a script that restarts the network must run on.
function wrapper(target: Target, { script, environment }: Launch): string {
  const exports = Object.entries(environment).map(([name, value]) => `export ${name}=${quote(value)}`);
  return `
enos_dir=\${TMPDIR:-/tmp}/enos-${randomUUID()}
mkdir -m 700 "$enos_dir" && printf %b "$enos_data" >"$enos_dir/script" || exit
chmod 700 "$enos_dir/script"
${interpreter(target, script)}
exec 3<&0
{
  if read -r enos_line <&3; then
    kill -TERM -$$ || { read -r enos_pid <"$enos_dir/pid" && kill -TERM "$enos_pid"; }
  fi
  : >"$enos_dir/unwatched"
} >/dev/null 2>&1 &
exec 3<&-
(
  exec </dev/null
  set -- "$enos_dir/pid" "$@" "$enos_dir/script"
  ${exports.join("\n")}
  ${sizeCheck(environment)}
  exec /bin/sh -c 'echo $$ >"$1"; shift; exec "$@"' sh "$@"
)
enos_status=$?
[ -e "$enos_dir/unwatched" ] || { kill -KILL $!; wait; } 2>/dev/null
exit $enos_status`;
}

/** Only the target knows its limit, and its own error names no variable. */
function sizeCheck(environment: Launch["environment"]): string {
  if (!mayBeTooLarge(environment)) return "";
  const message = `The environment is too large to start a process with. ${describeSize(environment)}`;
  return `/bin/sh -c : 2>/dev/null || { echo ${quote(message)} >&2; exit 126; }`;
}

/** Sets "$@" to what the kernel or the login shell would choose. Naming it works on a noexec folder too. */
function interpreter(target: Target, script: Buffer): string {
  const firstLine = script.subarray(0, 512).toString().split("\n", 1).join("");
  const [, program, argument] = /^#!\s*(\S+)\s*(.*)$/.exec(firstLine.trimEnd()) ?? [];
  if (program) return `set -- ${quote(program)} ${argument ? quote(argument) : ""}`;
  if (firstLine.includes("\0")) return "set --";
  if (!target.traits.hasLoginShell) return "set -- /bin/sh";
  return 'case $SHELL in */bash | */ksh) set -- "$SHELL" ;; *) set -- /bin/sh ;; esac';
}

async function stop(session: Session): Promise<void> {
  void session.write(Buffer.from("\n"));
  await waitForStop(session.exit);
}
