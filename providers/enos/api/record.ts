// Runs a command that must not run twice, and whose output cannot be had again, such as one that makes keys.
// The command is detached from the session and writes to a private folder on the target, where any later session
// finds it. A file beside that folder claims the job: making it is atomic, so only one attempt runs.
import { createHash, randomUUID } from "node:crypto";
import { tail } from "./output.js";
import { shell } from "./shell/capture.js";
import { quote } from "./shell/quote.js";
import { fail } from "./shell/snippets.js";
import { type CallOptions, CutOffError, type Target } from "./target.js";
import { type WaitingOptions, watch } from "./watch.js";

/** An attempt that has ended. */
export interface Attempt {
  readonly id: string;
  /** Where it is on the target. */
  readonly folder: string;
  /** Undefined if it was killed, as by a reboot. */
  readonly code: number | undefined;
  /** Secret. */
  readonly stdout: string;
  readonly stderr: string;
}

// A home folder outlasts a reboot, but a container may have none that can be written.
const folders = '"${HOME:-/nonexistent}/.enos" "${TMPDIR:-/tmp}/.enos-$(id -u)"';

/** Output overwrites this many spaces, so that a disk that fills meanwhile cannot lose it. */
const reservedBytes = 64 * 1024;

/** The record of one job on one target. */
export class JobRecord {
  private readonly name: string;

  /** `subject` tells apart jobs of one kind, such as two servers on a host. */
  constructor(
    private readonly target: Target,
    readonly kind: string,
    readonly subject: string,
  ) {
    this.name = `${kind}-${createHash("sha256").update(subject).digest("hex").slice(0, 12)}`;
  }

  /** The attempt that has the claim, once it has ended. */
  async find(waiting: WaitingOptions): Promise<Attempt | undefined> {
    const { attempt } = await watch(
      `${this.kind} on ${this.target.name} to end`,
      waiting,
      async (options) => {
        const report = await shell(
          this.target,
          `Looking for an earlier ${this.kind}`,
          this.report(),
          options,
        );
        const [id, folder = "", status = "", stdout = "", stderr = ""] = report.split("\0");
        if (!id) return {};
        if (status === "running") return options.notYet(`It is running, and writes to ${folder}.`);
        const code = status ? Number(status) : undefined;
        return { attempt: { id, folder, code, stdout: stdout.trim(), stderr: tail(stderr) } };
      },
    );
    return attempt;
  }

  /** Runs `command`, unless another attempt has the claim, and gives whichever ran. */
  async run(command: string, waiting: WaitingOptions): Promise<Attempt> {
    let cut: unknown;
    await shell(this.target, `Running ${this.kind}`, this.launcher(command), waiting).catch(
      (error: unknown) => {
        if (!(error instanceof CutOffError)) throw error;
        cut = error;
      },
    );
    const attempt = await this.find(waiting);
    if (attempt) return attempt;
    throw cut ?? new Error(`${this.kind} on ${this.target.name} could not be started.`);
  }

  /** Lets the job run again. Any output stays on the target, since it may be the only copy of a key. */
  release({ id, code, stdout }: Attempt, options: CallOptions): Promise<void> {
    return this.remove(id, code !== undefined && stdout === "", options);
  }

  /** Removes an attempt whose output is safe elsewhere. */
  forget(id: string, options: CallOptions): Promise<void> {
    return this.remove(id, true, options);
  }

  private async remove(id: string, withOutput: boolean, options: CallOptions): Promise<void> {
    const text = `for enos_base in ${folders}; do
  enos_claim=$enos_base/${this.name}
  [ "$(cat "$enos_claim" 2>/dev/null)" != ${quote(id)} ] || rm -f "$enos_claim" || exit
  ${withOutput ? `rm -rf "$enos_claim".${quote(id)} || exit` : ""}
  rmdir "$enos_base" 2>/dev/null || :
done`;
    await shell(this.target, `Removing the record of ${this.kind}`, text, options);
  }

  /** The process is looked at before the status, which it may write in between. */
  private report(): string {
    return `for enos_base in ${folders}; do
  [ -O "$enos_base" ] && [ -f "$enos_base/${this.name}" ] || continue
  enos_id=$(cat "$enos_base/${this.name}") || exit
  enos_run=$enos_base/${this.name}.$enos_id
  enos_status=
  ! kill -0 "$(cat "$enos_run/pid")" 2>/dev/null || enos_status=running
  [ ! -s "$enos_run/status" ] || enos_status=$(cat "$enos_run/status")
  printf '%s\\000' "$enos_id" "$enos_run" "$enos_status"
  [ "$enos_status" = running ] || [ ! -d "$enos_run" ] || {
    cat "$enos_run/stdout" || exit
    printf '\\000'
    cat "$enos_run/stderr" 2>/dev/null
  }
  break
done
exit 0`;
  }

  private launcher(command: string): string {
    const id = randomUUID();
    return `umask 077
enos_claim=
for enos_base in ${folders}; do
  mkdir -p "$enos_base" 2>/dev/null && [ -O "$enos_base" ] && [ -w "$enos_base" ] || continue
  enos_claim=$enos_base/${this.name}
  break
done
[ -n "$enos_claim" ] || ${fail("Neither the home folder nor /tmp can be written, so the result could be lost. Nothing ran.")}
enos_run=$enos_claim.${id}
(
  trap '' HUP INT TERM PIPE
  mkdir "$enos_run" && echo ${id} >"$enos_run/id" && printf %${reservedBytes}s '' >"$enos_run/stdout" &&
    /bin/sh -c 'echo $PPID >"$1"' sh "$enos_run/pid" || { rm -rf "$enos_run"; exit 1; }
  ln "$enos_run/id" "$enos_claim" || { rm -rf "$enos_run"; [ -f "$enos_claim" ]; exit; }
  (
${command}
  ) 1<>"$enos_run/stdout" 2>"$enos_run/stderr"
  enos_status=$?
  sync "$enos_run/stdout"
  echo $enos_status >"$enos_run/status"
  exit 0
) >/dev/null 2>&1 &
wait $! || ${fail("There is no room for the result, or no hard link can be made, in ~/.enos or /tmp.")}`;
  }
}

/** The JSON object at the end of some output, which may come after other lines. */
export function finalJson(output: string): unknown {
  const end = output.lastIndexOf("}") + 1;
  for (const { index } of [...output.matchAll(/^\{/gm)].reverse()) {
    try {
      return JSON.parse(output.slice(index, end));
    } catch {
      // An earlier line may start the object that holds this one.
    }
  }
  return undefined;
}
