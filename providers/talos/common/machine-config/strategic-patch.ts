import { readDocument, writeDocument } from "./conform.js";
import { applyDeletion, isDeletion, splitDeletions } from "./deletions.js";
import { documentId, documentShape } from "./document.js";
import { mergeMappings } from "./merge.js";
import type { Mapping } from "./tree.js";

/** Merges each document of a partial configuration into its namesake, or appends it. */
export function applyStrategicPatch(config: readonly Mapping[], patch: readonly Mapping[]): Mapping[] {
  const documents = new Map(config.map((document) => [documentId(document), readDocument(document)]));
  for (const document of patch) {
    const id = documentId(document);
    const old = documents.get(id);
    const { rest, deletions } = splitDeletions(document);
    if (!old && (isDeletion(document) || deletions.length > 0)) {
      throw new Error(`the configuration has no ${id} document for its $patch: delete`);
    }
    if (isDeletion(document)) {
      if (document.kind === undefined) throw new Error("$patch: delete cannot remove the main document");
      documents.delete(id);
      continue;
    }
    const shape = documentShape(document);
    const remaining = deletions.reduce((kept, deletion) => applyDeletion(kept, shape, deletion), old ?? {});
    documents.set(id, mergeMappings(remaining, readDocument(rest), shape));
  }
  return [...documents.values()].map(writeDocument);
}
