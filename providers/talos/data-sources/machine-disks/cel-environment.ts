// What a disk selector may name: the variables, units and function that Talos gives its own.
import { type CelInput, CelScalar, celEnv, celFunc, celUint } from "@bufbuild/cel";
import { create, createFileRegistry, fromJson } from "@bufbuild/protobuf";
import {
  FileDescriptorProtoSchema,
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
} from "@bufbuild/protobuf/wkt";
import type { AttachedDisk, Disk } from "../../api/disks.js";

/** Has every field, so it gives their types, and a selector can be tried on it before any node is asked. */
export const exampleDisk: Disk = {
  dev_path: "/dev/sda",
  size: 1e12,
  pretty_size: "1.0 TB",
  io_size: 512,
  sector_size: 512,
  readonly: false,
  cdrom: false,
  rotational: false,
  model: "model",
  firmware_version: "1",
  serial: "1",
  modalias: "scsi",
  wwid: "1",
  uuid: "1",
  bus_path: "/pci",
  sub_system: "/sys/class/block",
  transport: "sata",
  secondary_disks: ["sdb"],
  symlinks: ["/dev/disk/by-id/a"],
};

// As in Talos, `disk` is a message and not a map, so that `has(disk.serial)` is false for an empty one.
const file = create(FileDescriptorProtoSchema, {
  name: "disk.proto",
  syntax: "proto3",
  messageType: [
    {
      name: "Disk",
      field: Object.entries(exampleDisk).map(([name, value], index) => ({
        name,
        jsonName: name,
        number: index + 1,
        label: Array.isArray(value) ? Label.REPEATED : Label.OPTIONAL,
        type: typeof value === "number" ? Type.UINT64 : typeof value === "boolean" ? Type.BOOL : Type.STRING,
      })),
    },
  ],
});
const registry = createFileRegistry(file, () => undefined);

/** Only `*` is special, and it spans slashes too. */
function glob(pattern: string, text: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return text === pattern;
  let from = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.startsWith(first) && text.slice(from).endsWith(last);
}

export const environment = celEnv({
  registry,
  funcs: [celFunc("glob", [CelScalar.STRING, CelScalar.STRING], CelScalar.BOOL, glob)],
});

const units = Object.fromEntries(
  [..."kMGTPE"].flatMap((prefix, index) => [
    [`${prefix}B`, celUint(1000n ** BigInt(index + 1))],
    [`${prefix.toUpperCase()}iB`, celUint(1024n ** BigInt(index + 1))],
  ]),
);

export const unitNames: readonly string[] = Object.keys(units);

export function variablesOf({ disk, isSystemDisk }: AttachedDisk): Record<string, CelInput> {
  const message = registry.getMessage("Disk");
  return { ...units, system_disk: isSystemDisk, disk: message ? fromJson(message, disk) : null };
}
