import { type Config, exactlyOneOf, oneOf, type State, t } from "terrasmith";
import { boards, platforms } from "../api/factory/platforms.js";
import { checkWholeVersion, factoryVersion, isPartialVersion } from "../common/factory-version.js";
import { talos } from "../provider.js";

const link = t.string().computed().nullable();
const quoted = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(", ");

const schema = {
  id: t.string().computed().describe("Always empty."),
  talos_version: factoryVersion
    .check((version) => (isPartialVersion(version) ? undefined : checkWholeVersion(version)))
    .describe("The version of Talos, such as `v1.12.6`."),
  schematic_id: t
    .string()
    .normalize((id) => id.trim())
    .describe("The `id` of a `talos_image_factory_schematic`."),
  architecture: t
    .enum(["amd64", "arm64"])
    .default("amd64")
    .describe("The processor that the images are for. A board's are always for `arm64`."),
  platform: t
    .string()
    .optional()
    .check(oneOf(Object.keys(platforms)))
    .describe(`Where the images will run: ${quoted(Object.keys(platforms))}.`),
  sbc: t
    .string()
    .optional()
    .check(oneOf(boards))
    .describe(`The single-board computer, whose overlay the schematic must name: ${quoted(boards)}.`),
  urls: t
    .object({
      installer: link.describe("The installer image, for `machine.install.image` and for upgrades."),
      installer_secureboot: link.describe("The installer image for Secure Boot."),
      iso: link.describe("The ISO."),
      iso_secureboot: link.describe("The ISO for Secure Boot."),
      disk_image: link.describe("The disk image, in the platform's own format."),
      disk_image_secureboot: link.describe("The disk image for Secure Boot."),
      pxe: link.describe("The iPXE script."),
      kernel: link.describe("The kernel."),
      kernel_command_line: link.describe("The kernel's arguments."),
      initramfs: link.describe("The initial RAM file system."),
      uki: link.describe("The unified kernel image for Secure Boot."),
    })
    .computed()
    .describe("Where each kind of image is. One that the platform lacks is null."),
};

export const imageFactoryUrls = talos.dataSource("image_factory_urls", {
  description: "Where the Image Factory serves the images of one schematic. It makes no request.",
  schema,
  checks: [exactlyOneOf("platform", "sbc")],
  async read({ config, client, warn }) {
    const { url, secrets } = (await client()).factory;
    if (isPartialVersion(config.talos_version)) {
      warn(`The factory has no images for ${config.talos_version}. Give a whole version, such as v1.12.6.`, {
        path: "talos_version",
      });
    }
    if (!/^[\da-f]{64}$/.test(config.schematic_id)) {
      warn("schematic_id is not 64 hexadecimal digits in lower case, so the factory has no images for it.", {
        path: "schematic_id",
      });
    }
    if (secrets.length > 0) {
      warn(
        "The URLs hold the password of image_factory_url, and are stored in state. Pass them on with sensitive().",
      );
    }
    return { id: "", urls: urlsAt(url, config) };
  },
});

function urlsAt(factory: string, config: Config<typeof schema>): Partial<State<typeof schema>["urls"]> {
  const { platform, architecture, talos_version: version } = config;
  const schematic = encodeURIComponent(config.schematic_id);
  // The host is taken as written: `URL` would drop a default port, and a changed URL can replace a machine.
  const [, scheme, host] = /^(\w+):\/\/(?:[^/]*@)?([^/]*)/.exec(factory) ?? [];
  const installer = (name: string): string => `${host}/${name}/${schematic}:${version}`;
  const image = (file: string): string => `${factory}/image/${schematic}/${version}/${file}`;
  if (platform === undefined) {
    return { installer: installer("metal-installer"), disk_image: image("metal-arm64.raw.xz") };
  }

  const { disk, iso, pxe, secureBoot } = platforms[platform] ?? {};
  const stem = `${platform}-${architecture}`;
  return {
    installer: installer(`${platform}-installer`),
    installer_secureboot: secureBoot && installer(`${platform}-installer-secureboot`),
    iso: iso && image(`${stem}.iso`),
    iso_secureboot: iso && secureBoot && image(`${stem}-secureboot.iso`),
    disk_image: disk && image(`${stem}.${disk}`),
    disk_image_secureboot: disk && secureBoot && image(`${stem}-secureboot.${disk}`),
    pxe: pxe && `${scheme}://pxe.${host}/pxe/${schematic}/${version}/${stem}`,
    ...(platform === "metal" && {
      kernel: image(`kernel-${architecture}`),
      kernel_command_line: image(`cmdline-${stem}`),
      initramfs: image(`initramfs-${architecture}.xz`),
      uki: image(`${stem}-secureboot-uki.efi`),
    }),
  };
}
