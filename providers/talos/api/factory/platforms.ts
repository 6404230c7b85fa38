/** The ways in which Talos boots on one platform, beside its installer image. */
export interface Platform {
  /** How the name of its disk image ends, if it has one. */
  readonly disk?: string;
  readonly iso?: true;
  readonly pxe?: true;
  readonly secureBoot?: true;
}

/** The platforms of Talos 1.14. */
export const platforms: Readonly<Record<string, Platform>> = {
  metal: { disk: "raw.zst", iso: true, pxe: true, secureBoot: true },
  akamai: { disk: "raw.gz" },
  alibabacloud: { disk: "qcow2" },
  aws: { disk: "raw.xz" },
  azure: { disk: "vhd.xz", secureBoot: true },
  cloudstack: { disk: "raw.gz", secureBoot: true },
  "digital-ocean": { disk: "raw.gz" },
  equinixMetal: { pxe: true },
  exoscale: { disk: "qcow2" },
  gcp: { disk: "raw.tar.gz" },
  hcloud: { disk: "raw.xz" },
  nocloud: { disk: "raw.xz", iso: true, pxe: true, secureBoot: true },
  opennebula: { disk: "raw.zst", iso: true },
  openstack: { disk: "raw.xz", iso: true, pxe: true },
  oracle: { disk: "qcow2" },
  scaleway: { disk: "raw.zst", iso: true },
  upcloud: { disk: "raw.xz" },
  vmware: { disk: "ova", iso: true },
  vultr: { iso: true, pxe: true },
};

/** The single-board computers of Talos 1.14. */
export const boards: readonly string[] = [
  "bananapi_m64",
  "friendlyelec-cm3588-nas",
  "helios64",
  "jetson_nano",
  "libretech_all_h3_cc_h5",
  "nanopi_r4s",
  "nanopi_r5s",
  "odroid-m1",
  "orangepi-5",
  "orangepi-5-max",
  "orangepi-5-plus",
  "orangepi_r1_plus_lts",
  "pine64",
  "radxa-zero-3e",
  "revpi_generic",
  "rock3b",
  "rock4cplus",
  "rock4se",
  "rock5a",
  "rock5b",
  "rock5b-plus",
  "rock5t",
  "rock64",
  "rockpi_4",
  "rockpi_4c",
  "rockpro64",
  "rpi_5",
  "rpi_generic",
  "turingrk1",
];
