import { Unknown } from "terrasmith";
import { assertNoSecrets, harness, secretMarker } from "terrasmith/testing";
import { describe, expect, it } from "vitest";
import { imageFactoryExtensionsVersions } from "../data-sources/image-factory-extensions-versions.js";
import { imageFactoryOverlaysVersions } from "../data-sources/image-factory-overlays-versions.js";
import { imageFactoryUrls } from "../data-sources/image-factory-urls.js";
import { imageFactoryVersions } from "../data-sources/image-factory-versions.js";
import { kubeconfig } from "../data-sources/kubeconfig.js";
import plugin from "../index.js";
import { PLAIN, withFactory } from "./fixtures/factory.js";
import { failure, lab } from "./fixtures/lab.js";

const at = (image_factory_url) => harness(plugin, { config: { image_factory_url } });

it("stops only the factory's types while image_factory_url is unknown", async () => {
  const { controlPlane, pem } = await lab();
  const { endpoint } = await controlPlane();
  expect((await at(Unknown).read(kubeconfig, { endpoint, ...pem })).raw).toContain("clusters:");
  await expect(at(Unknown).read(imageFactoryVersions, {})).rejects.toThrow("known only after apply");
});

it("lists versions, with or without the pre-releases", async () => {
  const { h } = await withFactory();
  const all = await h.read(imageFactoryVersions, {});
  const stable = await h.read(imageFactoryVersions, { filters: { stable_versions_only: true } });
  expect([all.id, all.talos_versions.at(-1)]).toEqual(["talos_versions", "v1.14.0-rc.1"]);
  expect([stable.talos_versions[0], stable.talos_versions.at(-1)]).toEqual(["v1.2.0", "v1.13.9"]);
});

it("lists the extensions that either filter takes, and warns of a name that takes none", async () => {
  const { h } = await withFactory();
  const names = async (filters) =>
    (
      await h.read(imageFactoryExtensionsVersions, { talos_version: " 1.12.6\n", ...filters })
    ).extensions_info.map(({ name }) => name.replace("siderolabs/", ""));
  expect(await names({ filters: { names: [] }, exact_filters: {} })).toHaveLength(12);
  expect(
    await names({ exact_filters: { names: ["siderolabs/zfs"] }, filters: { names: ["ucode", "intel"] } }),
  ).toEqual(["amd-ucode", "intel-ucode", "zfs"]);
  expect(h.warnings).toEqual([]);
  expect(await names({ exact_filters: { names: ["zfs"] } })).toEqual([]);
  expect(h.warnings.join()).toContain('No extension for Talos v1.12.6 matches "zfs" in exact_filters.names');
});

it("lists overlays", async () => {
  const { h } = await withFactory();
  const read = async (config) => (await h.read(imageFactoryOverlaysVersions, config)).overlays_info;
  expect(await read({ talos_version: "v1.7.0", filters: { name: "rock4" } })).toMatchObject([
    { name: "rock4cplus", image: "siderolabs/sbc-rockchip", digest: expect.stringMatching(/^sha256:/) },
  ]);
  expect(await read({ talos_version: "v1.7.0" })).toHaveLength(6);
  expect(await read({ talos_version: "v1.6.0" })).toEqual([]);
});

it.each([
  ["v1.12", "talos_version must be a whole version"],
  ["v1.12.6/../..", "talos_version must be a whole version"],
  ["v1.99.0", "404: there is no version v1.99.0"],
])("says why %s has no extensions", async (talos_version, message) => {
  const { h } = await withFactory();
  await expect(h.read(imageFactoryExtensionsVersions, { talos_version })).rejects.toThrow(message);
});

it("never takes a gateway's page for a list, nor shows the URL's password", async () => {
  const { factory } = await withFactory();
  const password = secretMarker("password");
  const h = at(factory.url.replace("//", `//me:${encodeURIComponent(password)}@`));
  factory.faults.inject({ kind: "html", lasting: true });
  const errors = [
    await failure(h.read(imageFactoryVersions, {})),
    await failure(h.read(imageFactoryExtensionsVersions, { talos_version: "v1.12.6" })),
    await failure(h.read(imageFactoryOverlaysVersions, { talos_version: "v1.12.6" })),
  ];
  for (const error of errors) expect(error).toContain("Check that the URL is an Image Factory's");
  await h.read(imageFactoryUrls, { talos_version: "v1.12.6", schematic_id: PLAIN, platform: "aws" });
  assertNoSecrets([password], { errors: errors.join(), warnings: h.warnings.join() + h.logs.join() });
});

describe("talos_image_factory_urls", () => {
  const common = { talos_version: "1.7.5", schematic_id: PLAIN };
  const image = `https://factory.talos.dev/image/${PLAIN}/v1.7.5`;

  it("gives every kind of image for metal, at the public factory by default", async () => {
    expect(await harness(plugin).read(imageFactoryUrls, { ...common, platform: "metal" })).toMatchObject({
      id: "",
      architecture: "amd64",
      urls: {
        installer: `factory.talos.dev/metal-installer/${PLAIN}:v1.7.5`,
        installer_secureboot: `factory.talos.dev/metal-installer-secureboot/${PLAIN}:v1.7.5`,
        iso: `${image}/metal-amd64.iso`,
        iso_secureboot: `${image}/metal-amd64-secureboot.iso`,
        disk_image: `${image}/metal-amd64.raw.zst`,
        disk_image_secureboot: `${image}/metal-amd64-secureboot.raw.zst`,
        pxe: `https://pxe.factory.talos.dev/pxe/${PLAIN}/v1.7.5/metal-amd64`,
        kernel: `${image}/kernel-amd64`,
        kernel_command_line: `${image}/cmdline-metal-amd64`,
        initramfs: `${image}/initramfs-amd64.xz`,
        uki: `${image}/metal-amd64-secureboot-uki.efi`,
      },
    });
  });

  it.each([
    [{ platform: "gcp", architecture: "arm64" }, "gcp", "gcp-arm64.raw.tar.gz"],
    [{ sbc: "rpi_generic" }, "metal", "metal-arm64.raw.xz"],
  ])("gives only what %j has", async (target, installer, file) => {
    expect((await at("").read(imageFactoryUrls, { ...common, ...target })).urls).toEqual({
      installer: `factory.talos.dev/${installer}-installer/${PLAIN}:v1.7.5`,
      disk_image: `${image}/${file}`,
    });
  });

  it("keeps another factory's port and path, without a doubled slash", async () => {
    const { urls } = await at("https://images.example:443/talos/").read(imageFactoryUrls, {
      ...common,
      platform: "aws",
    });
    expect(urls).toEqual({
      installer: `images.example:443/aws-installer/${PLAIN}:v1.7.5`,
      disk_image: `https://images.example:443/talos/image/${PLAIN}/v1.7.5/aws-amd64.raw.xz`,
    });
  });

  it("warns of URLs that can lead nowhere", async () => {
    const h = harness(plugin);
    await h.read(imageFactoryUrls, { talos_version: "v1.7", schematic_id: "latest", platform: "aws" });
    expect(h.warnings.join()).toMatch(/no images for v1.7.*schematic_id is not 64/s);
  });

  it.each([
    [{}, "platform"],
    [{ platform: "metal", sbc: "rock64" }, "sbc"],
    [{ platform: "proxmox" }, '"nocloud"'],
    [{ platform: "metal", talos_version: "latest" }, "must be a whole version"],
  ])("refuses %j", async (config, message) => {
    await expect(harness(plugin).read(imageFactoryUrls, { ...common, ...config })).rejects.toThrow(message);
  });
});
