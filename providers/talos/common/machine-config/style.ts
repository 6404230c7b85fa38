import { readDocument, writeConfig } from "./conform.js";
import type { Shape } from "./shapes/shape.js";
import type { Mapping } from "./tree.js";

/** How documents are held while they are patched, and how they are spelled afterwards. */
export interface Style {
  /** Throws on what Talos could not read. */
  readonly read: (document: Mapping) => Mapping;
  /** The shape by which two documents that were read merge, given Talos's shape for them. */
  readonly merging: (shape: Shape) => Shape;
  readonly write: (config: readonly Mapping[]) => Mapping[];
  /** Whether the result of RFC 6902 operations is written like that of a merge, or left as they made it. */
  readonly respellsEdits: boolean;
}

/** What Talos's own patcher and encoder do. */
export const talosStyle: Style = {
  read: readDocument,
  merging: (shape) => shape,
  write: writeConfig,
  respellsEdits: true,
};
