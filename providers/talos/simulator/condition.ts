import type { Disk } from "../api/generated/resources.js";

const GiB = 2 ** 30;

function disk(name: string, size: number, prettySize: string, rest: Partial<Disk>): Disk {
  return {
    devPath: `/dev/${name}`,
    size,
    prettySize,
    ioSize: 512,
    sectorSize: 512,
    readonly: false,
    cdrom: false,
    rotational: false,
    model: "",
    firmwareVersion: "",
    serial: "",
    modalias: "",
    wwid: "",
    uuid: "",
    busPath: "/virtual",
    subSystem: "/sys/class/block",
    transport: "",
    secondaryDisks: [],
    symlinks: [],
    ...rest,
  };
}

/** A machine's hardware, and the ailments that a test can give it. It starts out healthy. */
export class Condition {
  platformMode = "metal";
  /** Bytes, like the size below. */
  memory: number = 4 * GiB;
  ephemeralSize: number = 18 * GiB;
  /** In the order of their names, as a node lists them. */
  disks: Disk[] = [
    disk("loop0", 75_000_000, "75 MB", { readonly: true }),
    disk("nvme0n1", 2_000_398_934_016, "2.0 TB", {
      ioSize: 4096,
      sectorSize: 4096,
      model: "Simulated NVMe",
      firmwareVersion: "1.0",
      serial: "N0001",
      wwid: "eui.0001",
      uuid: "00000000-0000-4000-8000-000000000001",
      busPath: "/pci0000:00/0000:00:02.0/nvme",
      transport: "nvme",
      symlinks: ["/dev/disk/by-diskseq/3", "/dev/disk/by-id/nvme-eui.0001"],
    }),
    disk("sda", 20 * GiB, "22 GB", {
      model: "Simulated HDD",
      modalias: "scsi:t-0x00",
      busPath: "/pci0000:00/0000:00:01.0/ata1",
      transport: "sata",
      rotational: true,
      symlinks: ["/dev/disk/by-diskseq/2"],
    }),
    disk("sr0", 300_000_000, "300 MB", { cdrom: true, readonly: true, transport: "ata", sectorSize: 2048 }),
  ];

  /** Whether the boot sequence is still under way. */
  booting = false;
  diagnostics: string[] = [];
  kubeletProblem: string | undefined;
  etcdProblem: string | undefined;
  /** Whether a connection to it hangs, as behind a firewall. */
  isSilent = false;
  /** Whether the machine stays down once it reboots. */
  failsToBoot = false;
  /** Whether it cannot leave etcd in a graceful reset. */
  failsToLeave = false;
  /** Images that cannot be pulled. */
  missingImages: string[] = [];
  /** Images that do not start. After such an installer the machine falls back to the Talos that it had. */
  brokenImages: string[] = [];
  /** What a snapshot of its etcd holds, in place of a made-up one. */
  snapshot: (() => AsyncIterable<Uint8Array> | Iterable<Uint8Array>) | undefined;

  // As Kubernetes sees the machine.
  registered = true;
  cordoned = false;
  /** Why the node is not ready, if it is not. */
  notReady: string | undefined;
  /** The `k8s-app` of each pod on it that keeps crashing. */
  crashing: string[] = [];
  /** Its users' pods. A disruption budget forbids the eviction of one that is `guarded`. */
  workloads: { readonly name: string; guarded?: boolean }[] = [];
}
