// Installs a zip with the target's own tools. It is unpacked into a private folder inside the destination, and
// moved into place only when all of it is there and none of it would land elsewhere.
import { randomUUID } from "node:crypto";
import { quote } from "../shell/quote.js";
import { fail, notInstalled } from "../shell/snippets.js";

/** Many cloud images have Python, and no unzip. */
export const needsUnzip = `command -v unzip >/dev/null || command -v python3 >/dev/null ||
  ${fail("The target needs unzip or python3, and neither is installed.", notInstalled)}`;

const notPlain = "is a link or a special file. Only files and folders are installed.";

const python = `import sys, zipfile
try:
    archive = zipfile.ZipFile(sys.argv[1])
    for entry in archive.infolist():
        if len(sys.argv) == 2: print(ascii(entry.filename)[1:-1])
        elif entry.external_attr >> 28 not in (0, 4, 8): sys.exit(entry.filename + " ${notPlain}")
    if len(sys.argv) == 3: archive.extractall(sys.argv[2])
except Exception as error:
    sys.exit("The zip could not be unpacked: %s" % error)`;

// Both tools keep every entry inside the folder by rewriting its name. Such an archive is refused instead.
const unpack = String.raw`
if command -v unzip >/dev/null; then
  names() { unzip -qql "$zip" 2>/dev/null | sed 's/^ *[0-9]* *[^ ]* *[^ ]* *//'; }
  extract() { unzip -qo "$zip" -d "$1" >&2; }
else
  names() { python3 -I -c ${quote(python)} "$zip" 2>/dev/null; }
  extract() { python3 -I -c ${quote(python)} "$zip" "$1"; }
fi
stray=$(names | grep -E '^[/\\]|(^|[/\\])\.\.([/\\]|$)' | head -n 1)
[ -z "$stray" ] || refuse "$stray in the zip leads outside the destination."
mkdir "$stage/new"
extract "$stage/new" || refuse "The zip was not installed."
stray=$(cd "$stage/new" && find . ! -type f ! -type d | head -n 1)
[ -z "$stray" ] || refuse "$stray ${notPlain}"
chmod -R 755 "$stage/new"`;

// `walk` calls a function for each file, and for each folder that the destination lacks, with its path from there.
const moveIntoPlace = `
walk() {
  for entry in "$stage/new$2"/* "$stage/new$2"/.[!.]* "$stage/new$2"/..?*; do
    [ -e "$entry" ] || continue
    set -- "$1" "$2" "$2/\${entry##*/}"
    if [ -d "$entry" ] && [ -d "$to$3" ] && [ ! -L "$to$3" ]; then walk "$1" "$3"; else "$1" "$3"; fi
  done
}
check() {
  if [ -d "$stage/new$1" ]; then
    [ ! -e "$to$1" ] && [ ! -L "$to$1" ] || refuse "$to$1 is a file or a link, where the zip has a folder."
  else
    [ ! -d "$to$1" ] || refuse "$to$1 is a folder, where the zip has a file."
  fi
}
place() {
  count=$((count + 1))
  eval "placed_$count=\\$1"
  if [ -L "$to$1" ]; then mv "$to$1" "$stage/$count"
  elif [ -e "$to$1" ]; then ln "$to$1" "$stage/$count" 2>/dev/null || mv "$to$1" "$stage/$count"
  fi
  mv -f "$stage/new$1" "$to$1"
}
walk check ""
walk place ""
count=0`;

const undo = `
while [ $count -gt 0 ]; do
  eval "entry=\\$placed_$count"
  if [ -e "$stage/$count" ] || [ -L "$stage/$count" ]; then
    [ -e "$stage/new$entry" ] && [ -e "$to$entry" ] || mv -f "$stage/$count" "$to$entry" ||
      { echo "The earlier $to$entry could not be put back, and is $stage/$count." >&2; kept=yes; }
  elif [ ! -e "$stage/new$entry" ]; then rm -rf "$to$entry"
  fi
  count=$((count - 1))
done`;

/** A script that takes the zip and the destination. If it fails, the files that it had replaced are put back. */
export function zipInstaller(): string {
  return `
zip=$1 to=\${2%/} count=0 kept=
stage=$to/.enos-${randomUUID()}
refuse() { printf '%s\\n' "$1" >&2; exit 1; }
tidy() {
set +e${undo}
[ -n "$kept" ] || rm -rf "$stage"
}
trap tidy EXIT
trap 'exit 143' INT TERM
trap '' HUP PIPE
mkdir -p "$to/"
mkdir -m 700 "$stage"${unpack}${moveIntoPlace}`;
}
