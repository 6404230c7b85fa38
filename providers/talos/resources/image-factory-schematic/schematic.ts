// Reads a schematic as the Image Factory does, to tell a respelling from a change without asking it.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "terrasmith";
import { parseYaml, tidy } from "../../common/machine-config/parse-yaml.js";
import { printYaml } from "../../common/machine-config/print-yaml.js";
import {
  at,
  Bare,
  entries,
  isList,
  isMapping,
  type Mapping,
  mapScalars,
  resolveAll,
  spelling,
  type Tree,
} from "../../common/machine-config/tree.js";

export interface Schematic {
  /** The settings that are known here, each in one spelling, without those that are empty. */
  readonly known: Tree;
  /** Everything else, by its path. A newer factory may know it. */
  readonly unknown: Readonly<Record<string, Tree>>;
  /** Whether the text goes on after the first document, which is all that the factory reads. */
  readonly laterDocuments: boolean;
  readonly embeddedConfiguration: string | undefined;
}

/** Gives a value in its one spelling, or nothing if it is as good as absent. */
type Reader = (value: Tree, path: string, unknown: Record<string, Tree>) => Tree | undefined;

function refuse(path: string, expected: string): never {
  throw new Error(`${path || "it"} must be ${expected}`);
}

const text: Reader = (value, path) => (spelling(value) ?? refuse(path, "text")) || undefined;

const flag: Reader = (value, path) => {
  const word = spelling(value) ?? "";
  // The words of YAML 1.1 count even in quotes.
  if (/^(y|yes|on|n|no|off)$/i.test(word)) return /^(y|on)/i.test(word) || undefined;
  const truth = resolveAll(value);
  return typeof truth === "boolean" ? truth || undefined : refuse(path, "true or false, without quotes");
};

const wholeNumber =
  (most: number): Reader =>
  (value, path) => {
    const number = resolveAll(value);
    const fits = typeof number === "number" && Number.isInteger(number) && number >= 0 && number <= most;
    return fits ? number || undefined : refuse(path, `a whole number from 0 to ${most}, without quotes`);
  };

const bootloader: Reader = (value, path) => {
  const name = spelling(value)?.toLowerCase() ?? "";
  if (name === "none") return undefined;
  return /^(dual-boot|sd-boot|grub)$/.test(name) ? name : refuse(path, "none, dual-boot, sd-boot or grub");
};

/** An overlay's options have no types, so they keep their spelling: `1.0` is not `1` to the factory. */
const options: Reader = (value, path) => {
  if (!isMapping(value)) return refuse(path, "a mapping");
  return entries(value).length > 0 ? unquoted(value) : undefined;
};

/** Makes a word the same with and without quotes, unless they decide its type. */
function unquoted(tree: Tree): Tree {
  return mapScalars(tree, (scalar) =>
    scalar instanceof Bare && resolveAll(scalar) === scalar.source && !/^[-+.\d]/.test(scalar.source)
      ? scalar.source
      : scalar,
  );
}

const list =
  (read: Reader, empty: Tree): Reader =>
  (value, path, unknown) => {
    if (!isList(value)) return refuse(path, "a list");
    const items = value.flatMap((item, index) =>
      item === null ? [] : [read(item, `${path}[${index}]`, unknown) ?? empty],
    );
    return items.length > 0 ? items : undefined;
  };

const section =
  (fields: Readonly<Record<string, Reader>>): Reader =>
  (value, path, unknown): Mapping | undefined => {
    if (!isMapping(value)) return refuse(path, "a mapping");
    const kept = entries(value).flatMap(([key, part]) => {
      const place = path === "" ? key : `${path}.${key}`;
      const reader = Object.hasOwn(fields, key) ? fields[key] : undefined;
      if (!reader) unknown[place] = unquoted(part);
      const read = part === null ? undefined : reader?.(part, place, unknown);
      return read === undefined ? [] : [[key, read]];
    });
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  };

/** The settings of Image Factory 1.3. */
const root = section({
  owner: text,
  overlay: section({ image: text, name: text, options }),
  customization: section({
    embeddedMachineConfiguration: text,
    extraKernelArgs: list(text, ""),
    meta: list(section({ key: wholeNumber(255), value: text }), {}),
    systemExtensions: section({ officialExtensions: list(text, "") }),
    bootloader,
    secureboot: section({ includeWellKnownCertificates: flag }),
    diskImage: section({ sectorSize: wholeNumber(2 ** 32) }),
  }),
});

/** An error never quotes the text, which may embed a machine configuration. */
export function readSchematic(yaml = ""): Schematic {
  try {
    const [document = {}, ...others] = parseYaml(yaml);
    const unknown: Record<string, Tree> = Object.create(null);
    const known = root(document, "", unknown) ?? {};
    const embeddedConfiguration = spelling(at(known, "customization", "embeddedMachineConfiguration"));
    return { known, unknown, laterDocuments: others.length > 0, embeddedConfiguration };
  } catch (error) {
    throw new Error(`schematic cannot be read: ${messageOf(error)}.`);
  }
}

/** The text as written, and the same without its unknown keys. The factory refuses a text with no document. */
export function spellingsToSend(yaml = ""): { whole: string; knownPart: string } {
  const knownPart = printYaml([readSchematic(yaml).known]);
  return { whole: parseYaml(yaml).length > 0 ? tidy(yaml) : knownPart, knownPart };
}

/** Whether the factory gives both texts one ID. The order of a list counts, as it does there. */
export function sameSchematic(one: string | undefined, other: string | undefined): boolean {
  if (one === other) return true;
  try {
    const [first, second] = [readSchematic(one), readSchematic(other)];
    return isDeepStrictEqual([first.known, first.unknown], [second.known, second.unknown]);
  } catch {
    return false;
  }
}
