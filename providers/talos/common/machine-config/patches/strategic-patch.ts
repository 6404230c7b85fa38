import { documentId, MAIN_DOCUMENT } from "../document.js";
import { documentShape } from "../shapes/index.js";
import type { Style } from "../style.js";
import { entries, type Mapping } from "../tree.js";
import { applyDeletion, isDeletion, splitDeletions } from "./deletions.js";
import { mergeMappings } from "./merge.js";

/**
 * Merges each document of a partial configuration into its namesake, or appends it. As in Talos 1.14, a
 * patch may have a document twice, and a deletion from a document that is not there does nothing.
 * The configuration has been read by `style`, and so has the result.
 */
export function applyStrategicPatch(
  config: readonly Mapping[],
  patch: readonly Mapping[],
  style: Style,
): Mapping[] {
  const documents = new Map(config.map((document) => [documentId(document), document]));
  const steps = patch.flatMap((document) => stepsOf(document, style));
  // Talos deletes from the main document first, wherever the patch says so.
  const early = steps.filter(({ id, isDeletion }) => id === MAIN_DOCUMENT && isDeletion);
  for (const { id, apply } of new Set([...early, ...steps])) {
    const patched = apply(documents.get(id));
    if (patched) documents.set(id, patched);
    else documents.delete(id);
  }
  return [...documents.values()];
}

interface Step {
  readonly id: string;
  readonly isDeletion: boolean;
  apply(old: Mapping | undefined): Mapping | undefined;
}

function stepsOf(document: Mapping, style: Style): Step[] {
  const id = documentId(document);
  if (isDeletion(document)) {
    if (id === MAIN_DOCUMENT) throw new Error("$patch: delete cannot remove the main document");
    return [{ id, isDeletion: true, apply: () => undefined }];
  }
  const shape = documentShape(document);
  const { rest, deletions } = splitDeletions(document);
  const additions = style.read(rest);
  const deleting = deletions.map(
    (deletion): Step => ({
      id,
      isDeletion: true,
      apply: (old) => old && applyDeletion(old, shape, deletion),
    }),
  );
  if (entries(rest).length === 0) return deleting;
  return [
    ...deleting,
    {
      id,
      isDeletion: false,
      apply: (old) => (old ? mergeMappings(old, additions, style.merging(shape)) : additions),
    },
  ];
}
