// Which patches stand for a file. It loads no YAML, so that a plan of no change need not.

/** One word that YAML would read as text, which no patch is. */
const PATH_ALONE = /^(?!(null|~|---|\.\.\.)$)[^\s[{#"']\S*(?<!:)$/i;

/** As in talosctl, `@path` names a file, and so does a path alone. */
export function fileNamedBy(patch: string): { name: string; isMarked: boolean } | undefined {
  const given = patch.trim();
  if (given.startsWith("@")) return { name: given.slice(1), isMarked: true };
  return PATH_ALONE.test(given) ? { name: given, isMarked: false } : undefined;
}
