// What the stand-in offers. The names are real ones; tags, digests and texts are made up.
import { createHash } from "node:crypto";

/** The newest patch release of each minor version, from 1.2 on. */
const LAST_PATCHES = [9, 7, 8, 6, 8, 7, 4, 6, 9, 6, 6, 9];

export const versions: readonly string[] = [
  ...LAST_PATCHES.flatMap((last, index) => [
    `v1.${index + 2}.0-beta.0`,
    ...Array.from({ length: last + 1 }, (_, patch) => `v1.${index + 2}.${patch}`),
  ]),
  "v1.14.0-rc.1",
];

const EXTENSIONS = [
  "amd-ucode",
  "amdgpu-firmware",
  "gvisor",
  "i915",
  "intel-ucode",
  "iscsi-tools",
  "nonfree-kmod-nvidia",
  "nvidia-container-toolkit",
  "qemu-guest-agent",
  "tailscale",
  "util-linux-tools",
  "zfs",
];

const OVERLAYS = {
  rpi_generic: "sbc-raspberrypi",
  rock4cplus: "sbc-rockchip",
  rock64: "sbc-rockchip",
  rockpi4: "sbc-rockchip",
  pine64: "sbc-allwinner",
  jetson_nano: "sbc-jetson",
};

function published(repository: string, version: string): { ref: string; digest: string } {
  const ref = `ghcr.io/siderolabs/${repository}:${version}`;
  return { ref, digest: `sha256:${createHash("sha256").update(ref).digest("hex")}` };
}

export function extensionsOf(version: string): object[] {
  return EXTENSIONS.map((name) => ({
    name: `siderolabs/${name}`,
    ...published(name, version),
    author: "Terrasmith's stand-in",
    description: `Stands in for the ${name} extension.\n`,
  }));
}

/** Overlays came with Talos 1.7. */
export function overlaysOf(version: string): object[] {
  if (Number(version.split(".")[1]) < 7) return [];
  return Object.entries(OVERLAYS).map(([name, repository]) => ({
    name,
    image: `siderolabs/${repository}`,
    ...published(repository, version),
  }));
}
