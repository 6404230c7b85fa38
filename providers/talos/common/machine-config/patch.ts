import { readDocument, writeConfig } from "./conform.js";
import { asDocument, asDocuments } from "./document.js";
import { parseYaml } from "./parse-yaml.js";
import { applyJsonPatch } from "./patches/json-patch.js";
import { applyStrategicPatch } from "./patches/strategic-patch.js";
import { printYaml } from "./print-yaml.js";
import { type Style, talosStyle } from "./style.js";
import { isList, type Mapping, type Tree } from "./tree.js";

/** The documents of a machine configuration, as they are spelled. */
export function parseConfig(text: string): Mapping[] {
  return asDocuments(parseYaml(text));
}

/** Respells documents as Talos's encoder does, with the main one first. Throws if Talos could not read one. */
export function normalize(config: readonly Mapping[]): Mapping[] {
  return writeConfig(config.map(readDocument));
}

/** Like `normalize`, but leaves as it is what it cannot read: a later Talos may know the setting. */
export function normalizeIfKnown(config: readonly Mapping[]): readonly Mapping[] {
  try {
    return normalize(config);
  } catch {
    return config;
  }
}

/** Whether Talos reads the same from two texts, however each is spelled. */
export function isSameConfig(left: string, right: string): boolean {
  const spelled = (text: string): string => printYaml(normalizeIfKnown(parseConfig(text)));
  return left === right || spelled(left) === spelled(right);
}

/**
 * A configuration on its way through a series of patches. Talos spells it out only at the end and for
 * RFC 6902 operations, which matters because spelling drops some half-set sections.
 */
export class PatchedConfig {
  constructor(
    private readonly documents: readonly Mapping[],
    private readonly style: Style = talosStyle,
    private readonly stage: "given" | "merged" | "edited" = "given",
  ) {}

  /** Applies one parsed patch: a list is RFC 6902 operations, anything else a partial configuration. */
  with(trees: readonly Tree[]): PatchedConfig {
    const { style } = this;
    const [operations] = trees;
    // A template whose condition is false leaves an empty patch.
    if (operations === undefined) return this;
    if (!isList(operations) || trees.length > 1) {
      const documents = this.stage === "merged" ? this.documents : this.documents.map(style.read);
      return new PatchedConfig(applyStrategicPatch(documents, trees.map(asDocument), style), style, "merged");
    }
    const [document, second] = this.stage === "merged" ? style.write(this.documents) : this.documents;
    if (!document || second) {
      throw new Error(
        "RFC 6902 patches are not supported for a multi-document machine configuration, as every one " +
          "from the 1.12 format on is. Write it as a partial configuration instead",
      );
    }
    const edited = asDocument(applyJsonPatch(document, operations));
    // Read now, so that a refusal names this patch.
    readDocument(edited);
    return new PatchedConfig([edited], style, "edited");
  }

  /** The documents as the style writes them, or as they were given if nothing was patched. */
  result(): Mapping[] {
    const { documents, style, stage } = this;
    if (stage === "merged") return style.write(documents);
    return stage === "edited" && style.respellsEdits
      ? style.write(documents.map(style.read))
      : [...documents];
  }
}

/** Applies one patch, given as YAML or JSON. */
export function applyPatch(config: readonly Mapping[], patch: string): Mapping[] {
  return new PatchedConfig(config).with(parseYaml(patch)).result();
}
