import { messageOf } from "terrasmith";
import { NEWEST_FORMAT } from "../format.js";
import { normalize } from "../patch.js";
import { documentShape, shapesByKind, unknownShape } from "../shapes/index.js";
import { at, type Mapping, spelling } from "../tree.js";
import { findConflicts } from "./conflicts.js";
import { findVersionDoubts, installedVersion } from "./versions.js";

/** What is wrong with a whole machine configuration. No text quotes a value that could be secret. */
export interface Findings {
  /** Why a node would refuse it. Each continues a sentence. */
  readonly refusals: readonly string[];
  /** What a node may or may not take. Each is a sentence or two, without the last full stop. */
  readonly doubts: readonly string[];
}

/** Judges a configuration as a node would, as far as that is possible without the node. */
export function examine(config: readonly Mapping[], format?: number): Findings {
  const doubts = [...new Set(config.flatMap(unknownKind)), ...findVersionDoubts(config, format)];
  try {
    return { refusals: findConflicts(normalize(config).filter(isKnown)), doubts };
  } catch (error) {
    if ((installedVersion(config) ?? 0) <= NEWEST_FORMAT) return { refusals: [messageOf(error)], doubts };
    return { refusals: [], doubts: [...doubts, `Up to version 1.${NEWEST_FORMAT}, ${messageOf(error)}`] };
  }
}

const isKnown = (document: Mapping): boolean => documentShape(document) !== unknownShape;

function unknownKind(document: Mapping): string[] {
  if (isKnown(document)) return [];
  const kind = spelling(at(document, "kind")) ?? "";
  const alike = [...shapesByKind.keys()].find((known) => known.toLowerCase() === kind.toLowerCase());
  const version = alike === kind ? ` in apiVersion ${spelling(at(document, "apiVersion"))}` : "";
  const advice = alike ? `. Write ${version ? "apiVersion: v1alpha1" : alike}` : "";
  return [
    `Talos up to 1.${NEWEST_FORMAT} has no document of kind ${kind}${version}, and refuses a configuration with one${advice}`,
  ];
}
