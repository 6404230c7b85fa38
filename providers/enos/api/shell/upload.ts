import { randomUUID } from "node:crypto";
import type { CallOptions, Session, Target } from "../target.js";
import { capture } from "./capture.js";
import { quote, quotePath } from "./quote.js";

/** Bytes for a program to read. */
export interface Input {
  readonly size: number;
  /** May throw at any point before its last chunk, and then the destination stays as it was. */
  readonly chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface Upload extends Input {
  readonly destination: string;
  readonly stagingFolder?: string;
  readonly mode?: string;
  readonly owner?: string;
}

/** Streams a file to the target in one session. It appears whole, with its mode and owner, or not at all. */
export async function upload(target: Target, file: Upload, options: CallOptions): Promise<void> {
  await capture(target, `Writing ${file.destination}`, {
    ...options,
    isSilent: true,
    text: (session) => receiver(file, session),
    feed: (session) => send(file, session, options.signal),
  });
}

/** The `feed` of a program that has `receive` in it. */
export async function send({ chunks }: Input, session: Session, signal: AbortSignal): Promise<void> {
  let over = false;
  void session.exit.then(() => {
    over = true;
  });
  for await (const chunk of chunks) {
    if (over || signal.aborted) return;
    await session.write(chunk);
  }
  session.endInput?.();
}

// The nearest existing parent is on the destination's file system, so staging there needs no second copy.
const nearestParent = `
enos_base=\${enos_to%/*}
while [ -n "$enos_base" ] && [ ! -d "$enos_base" ]; do
  case $enos_base in */*) enos_base=\${enos_base%/*} ;; *) enos_base=. ;; esac
done
[ -w "$enos_base/" ] || enos_base=\${TMPDIR:-/tmp}`;

/** Shell text that makes `$enos_dir`, and saves all of the input in it as `file`. */
export function receive({ size }: Input, session: Session): string {
  const copy = session.endInput ? "cat" : `head -c ${size}`;
  // Ending with input unread resets a WebSocket, so the pause lets the reason, such as a full disk, arrive first.
  return `mkdir -m 700 "$enos_dir" && ${copy} >"$enos_dir/file" || { sleep 1 2>/dev/null; exit 1; }
[ $(wc -c <"$enos_dir/file") -eq ${size} ] || { echo "The file arrived incomplete." >&2; exit 1; }`;
}

function receiver(file: Upload, session: Session): string {
  const name = `.enos-${randomUUID()}`;
  return `
enos_to=${quotePath(file.destination)}
case $enos_to in "~"*) echo "There is no such user as \${enos_to%%/*}." >&2; exit 1 ;; esac
${file.stagingFolder ? `enos_base=${quotePath(file.stagingFolder)}` : nearestParent}
enos_dir=$enos_base/${name}
${receive(file, session)}
set -- /bin/sh -c ${quote(placer(file))} sh "$enos_dir/file" "\${enos_to%/*}/" ${name}.part "$enos_to"
"$@" </dev/null || { command -v sudo >/dev/null && sudo -n "$@" </dev/null; }`;
}

/** Takes the staged file, the folder, a temporary name and the destination. A failure leaves it fit to run again. */
function placer({ mode, owner }: Upload): string {
  // chown goes first because it clears the setuid bit.
  return `
set -e
[ ! -d "$4" ] || { echo "$4 is a folder. Add the name of the file." >&2; exit 1; }
${owner ? `chown -- ${quote(owner)} "$1"` : ""}
chmod 644 "$1"
${mode ? `chmod -- ${quote(mode)} "$1"` : ""}
mkdir -p "$2"
trap 'rm -f "$2$3"' EXIT
trap 'exit 143' HUP INT TERM PIPE
mv -f "$1" "$2$3"
mv -f "$2$3" "$4" || { mv -f "$2$3" "$1"; exit 1; }`;
}
