import { isUnknown, t } from "terrasmith";
import type { AttachedDisk } from "../../api/disks.js";
import { clientConfiguration } from "../../common/client-configuration.js";
import { accessOf, addressSchema, validateAccess } from "../../common/node-address.js";
import { withNode } from "../../common/node-session.js";
import { talos } from "../../provider.js";

const disk = t.object({
  dev_path: t.string().describe("Its device, such as `/dev/sda`."),
  size: t.integer().describe("Its size in bytes."),
  pretty_size: t.string().describe("Its size in words, such as `500 GB`."),
  io_size: t.integer().describe("The size of read and write that suits it, in bytes."),
  sector_size: t.integer().describe("The size of a sector in bytes."),
  readonly: t.boolean().describe("Whether it cannot be written to."),
  cdrom: t.boolean().describe("Whether it is an optical drive."),
  rotational: t.boolean().describe("Whether it spins."),
  model: t.string().describe("The maker's name for it."),
  firmware_version: t.string().describe("The version of its firmware, where Talos tells it."),
  serial: t.string().describe("Its serial number."),
  modalias: t.string().describe("The name by which the kernel finds its driver."),
  wwid: t.string().describe("Its world-wide identifier."),
  uuid: t.string().describe("Its UUID."),
  bus_path: t.string().describe("Where it is attached."),
  sub_system: t.string().describe("Its subsystem in `/sys`."),
  transport: t.string().describe("How it is attached, such as `nvme`, `sata`, `virtio` or `usb`."),
  secondary_disks: t.list(t.string()).describe("The disks that it is built on, such as those of an array."),
  symlinks: t.list(t.string()).describe("Its other paths, such as those under `/dev/disk/by-id`."),
});

export const machineDisks = talos.dataSource("machine_disks", {
  description: "The disks of a node, which may be blank or configured. It takes Talos 1.8 or later.",
  schema: {
    id: t.string().computed().describe("Always `machine_disks`."),
    ...addressSchema,
    client_configuration: clientConfiguration,
    selector: t
      .string()
      .optional()
      .describe(
        "A condition in CEL, as in Talos's own disk selectors: `disk.size > 100u * GB && !system_disk`. " +
          "`disk` has the attributes of an element of `disks`. Without it, every disk is listed.",
      ),
    disks: t
      .list(disk)
      .computed()
      .describe("The disks that the selector takes, in the order of their names."),
  },
  timeouts: { read: "10m" },
  async validate({ config, warn }) {
    validateAccess({ config, warn });
    if (!isUnknown(config.selector)) await compile(config.selector);
  },
  async read(context) {
    const { config } = context;
    const takes = await compile(config.selector);
    const { listDisks } = await import("../../api/disks.js");
    const attached = await withNode(accessOf(config), context, ({ client, until }) =>
      until(`the disks of ${client.name}`, () => listDisks(client)),
    );
    return {
      id: "machine_disks",
      endpoint: config.endpoint ?? config.node,
      disks: attached.filter(takes).map((taken) => taken.disk),
    };
  },
});

async function compile(selector: string | undefined): Promise<(disk: AttachedDisk) => boolean> {
  return selector?.trim() ? (await import("./selector.js")).compileSelector(selector) : () => true;
}
