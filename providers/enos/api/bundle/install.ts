import { randomUUID } from "node:crypto";
import { capture } from "../shell/capture.js";
import { quotePath } from "../shell/quote.js";
import { asRoot, needs } from "../shell/snippets.js";
import { type Input, receive, send } from "../shell/upload.js";
import type { CallOptions, Session, Target } from "../target.js";
import { type Download, download } from "./download.js";
import { needsUnzip, zipInstaller } from "./zip.js";

const installers = ["zip", "deb", "rpm"] as const;
export type Installer = (typeof installers)[number];

export interface Bundle {
  readonly name: string;
  readonly installer: Installer;
  /** Bytes to send, or where the target is to get them. */
  readonly source: Input | Download;
  /** The folder for a zip. */
  readonly destination: string;
}

export function installerFor(name: string): Installer | undefined {
  return installers.find((ending) => name.toLowerCase().endsWith(`.${ending}`));
}

// dpkg removes the old version before it looks at dependencies, so apt is asked first, with no sources to draw on.
// A new host's automatic upgrades may hold dpkg's lock for minutes.
const deb = `
export DEBIAN_FRONTEND=noninteractive LC_ALL=C
package=$(dpkg-deb --field "$1" Package)
unmet=$(apt-get --simulate -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts=- -o Dir::Cache::pkgcache= \\
  -o Dir::Cache::srcpkgcache= install "$1" 2>/dev/null | sed -n "/^ $package : Depends/,\\$p")
[ -z "$unmet" ] || { printf '%s\\n' "It was not installed, because a package that it needs is missing:" "$unmet" >&2; exit 1; }
waits=0
until said=$(dpkg --force-confold --install "$1" 2>&1); do
  case $said in
    *"locked by another process"*) [ $waits -ge 300 ] || { waits=$((waits + 1)); sleep 1; continue; } ;;
  esac
  printf '%s\\n' "$said" >&2
  exit 1
done`;

// Output is collected first, so that a link that is cut meanwhile cannot break the install off.
const rpm = `said=$(rpm -U --force "$1" 2>&1) || { printf '%s\\n' "$said" >&2; exit 1; }`;

/** Fetches a bundle to the target and installs it, in one session. */
export async function installBundle(target: Target, bundle: Bundle, options: CallOptions): Promise<void> {
  const { source, installer } = bundle;
  const file = `"$enos_dir/bundle.${installer}"`;
  const [tools, install] = {
    zip: [needsUnzip, asRoot(zipInstaller(), { words: [file, '"$enos_to"'], ifAllowed: true })],
    deb: [needs("dpkg"), asRoot(deb, { words: [file] })],
    rpm: [needs("rpm"), asRoot(rpm, { words: [file] })],
  }[installer];
  const text = (session: Session): string => `
enos_to=${quotePath(bundle.destination)}
case $enos_to in "~"*) echo "There is no such user as \${enos_to%%/*}." >&2; exit 1 ;; esac
( ${tools} ) || { sleep 1 2>/dev/null; exit 127; }
enos_dir=\${TMPDIR:-/tmp}/enos-${randomUUID()}
${"url" in source ? download(source) : receive(source, session)}
mv "$enos_dir/file" ${file} || exit
${install}`;
  await capture(target, `Installing ${bundle.name}`, {
    ...options,
    isSilent: true,
    text,
    feed: "url" in source ? undefined : (session) => send(source, session, options.signal),
  });
}
