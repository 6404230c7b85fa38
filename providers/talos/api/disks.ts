import type { NodeClient } from "./node-client.js";
import { kinds, listResources } from "./resources.js";

/** A disk, under the names that `talosctl get disks` and a selector use. */
export type Disk = Record<"size" | "io_size" | "sector_size", number> &
  Record<"readonly" | "cdrom" | "rotational", boolean> &
  Record<"secondary_disks" | "symlinks", string[]> &
  Record<"dev_path" | "pretty_size" | "model" | "firmware_version" | "serial" | "modalias", string> &
  Record<"wwid" | "uuid" | "bus_path" | "sub_system" | "transport", string>;

export interface AttachedDisk {
  readonly disk: Disk;
  /** Whether Talos is installed on it. */
  readonly isSystemDisk: boolean;
}

/** A node in maintenance mode answers too, since a disk must be chosen before it can be configured. */
export async function listDisks(client: NodeClient): Promise<AttachedDisk[]> {
  const disks = await listResources(client, kinds.disks, { evenBlank: true });
  if (!disks) throw new Error(`Node ${client.name} cannot list its disks, which takes Talos 1.8 or later.`);
  const system = (await listResources(client, kinds.systemDisk, { evenBlank: true }))?.get("system-disk");
  return [...disks].map(([id, found]) => ({
    isSystemDisk: id === system?.diskId,
    disk: {
      dev_path: found.devPath,
      size: found.size,
      pretty_size: found.prettySize,
      io_size: found.ioSize,
      sector_size: found.sectorSize,
      readonly: found.readonly,
      cdrom: found.cdrom,
      rotational: found.rotational,
      model: found.model,
      firmware_version: found.firmwareVersion,
      serial: found.serial,
      modalias: found.modalias,
      wwid: found.wwid,
      uuid: found.uuid,
      bus_path: found.busPath,
      sub_system: found.subSystem,
      transport: found.transport,
      secondary_disks: found.secondaryDisks,
      symlinks: found.symlinks,
    },
  }));
}
