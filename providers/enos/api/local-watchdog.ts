import { spawn } from "node:child_process";

/** Ends a local script, and removes its folder, when it is told to or when the provider is gone. */
export interface Watchdog {
  /** Names the script's process, which leads a session. Resolves once the watchdog is sure to learn of it. */
  watch(pid: number): Promise<void>;
  /** Sends SIGTERM to the script and all that it started, and SIGKILL two seconds later. */
  stopScript(): void;
  /** Lets go of a script that ended by itself, and of any daemon that it started. */
  dismiss(): void;
}

// Its input ends however the provider does, even on SIGKILL. Programs such as `timeout` and `setsid` leave the
// script's process group, so where there is a /proc they are found by their session or their parent.
const program = `
read -r leader && read -r
family=" $leader " strays=
signal_all() {
  local known= stat line pid
  while [ "$known" != "$family" ]; do
    known=$family
    for stat in /proc/[0-9]*/stat; do
      read -r line <"$stat" || continue
      pid=\${line%% *}
      set -- "$1" \${line##*) } # the signal, then state, parent, group and session
      [[ $family != *" $pid "* && ($5 = "$leader" || $family = *" $3 "*) ]] || continue
      family+="$pid "
      [ "$4" = "$leader" ] || strays+="$pid "
    done
  done
  kill "-$1" -- "-$leader" $strays
}
[ -z "$leader" ] || { signal_all TERM; sleep 2; signal_all KILL; }
rm -rf -- "$0"`;

export function startWatchdog(bash: string, folder: string): Watchdog {
  // In a session of its own, so that a signal to Terraform's process group does not end it first.
  const child = spawn(bash, ["--norc", "-c", program, folder], {
    env: { PATH: process.env.PATH },
    stdio: ["pipe", "ignore", "ignore"],
    detached: process.platform !== "win32",
  });
  // If bash cannot start, the script's own launch says so.
  for (const emitter of [child, child.stdin]) emitter.on("error", () => {});
  return {
    watch: (pid) => new Promise((resolve) => child.stdin.write(`${pid}\n`, () => resolve())),
    stopScript: () => child.stdin.end(),
    dismiss() {
      if (!child.stdin.writableEnded) child.kill("SIGKILL");
    },
  };
}
