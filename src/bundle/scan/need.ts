/** What a module looks for at run time. */
export interface Wanted {
  /**
   * - `path`: a file or folder, found from where the module lies
   * - `module`: what it names to a `require` of its own, or to `require.resolve`
   * - `computed`: a module whose name is known only at run time
   * - `relative`: a file, found from the working folder
   */
  kind: "path" | "module" | "computed" | "relative";
  /** The absolute path, the specifier or the relative path. Of a path that is partly unknown, its known folder. */
  target: string;
}

/** The same, with its place in the module. */
export interface Need extends Wanted {
  /** Whether it is inside `try`. */
  guarded: boolean;
  line: number;
  column: number;
}
