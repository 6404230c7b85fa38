// The text that a factory stores for a schematic, and hashes to get its ID.
import { Document, isMap, isScalar, isSeq, parseAllDocuments, Scalar, stringify, visit } from "yaml";

/** One field of the factory's Go types. `zero` is written when it is empty; without one it is left out. */
type Field = { readonly zero?: unknown } & (
  | { readonly type: "string" | "bool" | "uint" | "map" }
  | { readonly type: "slice"; readonly of: Field }
  | { readonly type: "struct"; readonly fields: Readonly<Record<string, Field>> }
);

const string: Field = { type: "string" };
const alwaysString: Field = { type: "string", zero: "" };
const strings: Field = { type: "slice", of: alwaysString };
const struct = (fields: Record<string, Field>, zero?: unknown): Field => ({ type: "struct", fields, zero });

const SCHEMATIC = struct(
  {
    owner: string,
    overlay: struct({ image: alwaysString, name: alwaysString, options: { type: "map" } }),
    customization: struct(
      {
        embeddedMachineConfiguration: string,
        extraKernelArgs: strings,
        meta: {
          type: "slice",
          of: struct({ key: { type: "uint", zero: 0 }, value: alwaysString }, { key: 0, value: "" }),
        },
        systemExtensions: struct({ officialExtensions: strings }),
        bootloader: string,
        secureboot: struct({ includeWellKnownCertificates: { type: "bool" } }),
        diskImage: struct({ sectorSize: { type: "uint" } }),
      },
      {},
    ),
  },
  { customization: {} },
);

/** Throws if the factory would refuse the text. */
export function canonical(text: string): string {
  const [parsed] = parseAllDocuments(text, { version: "1.1" });
  if (!parsed) throw new Error("EOF");
  if (parsed.errors[0]) throw new Error(`yaml: ${parsed.errors[0].code}`);
  const document = new Document(decode(parsed.contents, SCHEMATIC, "schematic") ?? SCHEMATIC.zero);
  visit(document, {
    Scalar(_, node) {
      // Go puts double quotes on what would read as another type, and single ones where syntax needs any.
      const misread = /^([-+]?\.?\d[\d_.:]*(e[-+]?\d+)?|0x[\da-f]+|true|false|y|yes|on|n|no|off|null|~|)$/i;
      if (typeof node.value !== "string" || node.value.includes("\n")) return;
      if (misread.test(node.value)) node.type = Scalar.QUOTE_DOUBLE;
      else if (/^["']/.test(stringify(node.value))) node.type = Scalar.QUOTE_SINGLE;
    },
  });
  // Go rounds the indentation of a block scalar to a multiple of four, which shows in a META value.
  return document
    .toString({ indent: 4, lineWidth: 0 })
    .replace(/^ {10}value: \|.*\n(?:(?: {14}.*)?\n)*/gm, (block) => block.replace(/^ {2}(?= {12})/gm, ""));
}

const isNull = (node: unknown): boolean => !node || (isScalar(node) && node.value === null);

/** Gives nothing for an empty value. */
function decode(node: unknown, field: Field, name: string): unknown {
  if (isNull(node)) return undefined;
  if (field.type === "struct" && isMap(node)) {
    const stray = node.items.find(({ key }) => !Object.hasOwn(field.fields, String(key)));
    if (stray) throw new Error(`yaml: field ${stray.key} not found in ${name}`);
    const parts = Object.entries(field.fields).map(([key, inner]) => ({
      key,
      value: decode(node.get(key, true), inner, key),
      zero: inner.zero,
    }));
    if (parts.every(({ value }) => value === undefined)) return undefined;
    return Object.fromEntries(parts.map(({ key, value, zero }) => [key, value ?? zero]));
  }
  if (field.type === "slice" && isSeq(node)) {
    const items = node.items.filter((item) => !isNull(item));
    return items.length > 0 ? items.map((item) => decode(item, field.of, name) ?? field.of.zero) : undefined;
  }
  if (field.type === "map" && isMap(node)) {
    return node.items.length > 0 ? new Document(node.toJSON(), { sortMapEntries: true }).toJS() : undefined;
  }
  if (isScalar(node)) {
    if (field.type === "string") return spelled(String(node.source), name);
    if (field.type === "bool" && typeof node.value === "boolean") return node.value || undefined;
    if (field.type === "uint" && Number.isInteger(node.value)) return node.value || undefined;
  }
  throw new Error(`yaml: cannot read ${name} as a ${field.type}`);
}

function spelled(text: string, name: string): string | undefined {
  if (name !== "bootloader") return text || undefined;
  if (!/^(none|dual-boot|sd-boot|grub)$/i.test(text)) throw new Error(`${text} is not a kind of bootloader`);
  return text.toLowerCase().replace("none", "") || undefined;
}
