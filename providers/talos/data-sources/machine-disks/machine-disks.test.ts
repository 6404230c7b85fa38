import { assertNoSecrets, harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../../index.js";
import { failure, lab, skipPauses } from "../../test/fixtures/lab.js";
import { machineDisks } from "./index.js";

const read = (config) => harness(plugin).read(machineDisks, config);
const paths = async (config) => (await read(config)).disks.map(({ dev_path }) => dev_path);

it.each([12, 13])(
  "lists the disks of a blank node of Talos 1.%d, and shows it no certificate",
  async (minor) => {
    const { site, encoded } = await lab();
    const { endpoint } = await site.addNode({ minor });
    const found = await read({ node: endpoint, client_configuration: encoded, selector: " " });
    expect(found).toMatchObject({ id: "machine_disks", endpoint });
    expect(found.disks.map(({ dev_path }) => dev_path)).toEqual([
      "/dev/loop0",
      "/dev/nvme0n1",
      "/dev/sda",
      "/dev/sr0",
    ]);
    expect(found.disks[1]).toEqual({
      dev_path: "/dev/nvme0n1",
      size: 2_000_398_934_016,
      pretty_size: "2.0 TB",
      io_size: 4096,
      sector_size: 4096,
      readonly: false,
      cdrom: false,
      rotational: false,
      model: "Simulated NVMe",
      firmware_version: "1.0",
      serial: "N0001",
      modalias: "",
      wwid: "eui.0001",
      uuid: "00000000-0000-4000-8000-000000000001",
      bus_path: "/pci0000:00/0000:00:02.0/nvme",
      sub_system: "/sys/class/block",
      transport: "nvme",
      secondary_disks: [],
      symlinks: ["/dev/disk/by-diskseq/3", "/dev/disk/by-id/nvme-eui.0001"],
    });
    expect(site.calls.filter(({ peer }) => peer)).toEqual([]);
  },
);

it("asks a configured node through an endpoint, and knows its system disk", async () => {
  const { site, config, controlPlane, encoded } = await lab();
  const { endpoint } = await controlPlane();
  const worker = await site.addNode({
    config: config("worker", { machine: { install: { disk: "/dev/nvme0n1" } } }),
  });
  const access = { endpoint, node: worker.address, client_configuration: encoded };
  expect(await paths({ ...access, selector: "!system_disk && !disk.readonly" })).toEqual(["/dev/sda"]);
  expect(await paths({ ...access, selector: "disk.size > EB" })).toEqual([]);
});

it("never gives a blank endpoint's disks for another node's, nor asks a stranger", {
  tags: ["slow"],
}, async () => {
  const [{ site, encoded, admin }, other] = [await lab(), await lab()];
  const [blank, stranger] = [await site.addNode(), await other.controlPlane()];
  skipPauses();
  const common = { client_configuration: encoded, timeouts: { read: "10s" } };
  const forwarded = await failure(read({ ...common, endpoint: blank.endpoint, node: "192.0.2.9" }));
  const untrusted = await failure(read({ ...common, node: stranger.endpoint }));
  expect(forwarded).toContain("cannot forward to node 192.0.2.9");
  expect(untrusted).toContain("Check that the certificate authority is this node's");
  assertNoSecrets([admin.key], { forwarded, untrusted });
});

it("lists each disk once when a reply is cut short", { tags: ["slow"] }, async () => {
  const { site, controlPlane, encoded } = await lab();
  const { endpoint } = await controlPlane();
  skipPauses();
  site.faults.inject({ kind: "truncate", match: /List/ });
  expect(await paths({ node: endpoint, client_configuration: encoded })).toHaveLength(4);
  expect(site.faults.hits).toBe(1);
});

it("refuses at once a Talos that is too old, and a wrong selector before any call", async () => {
  const { site, encoded } = await lab();
  const config = { node: (await site.addNode({ minor: 7 })).endpoint, client_configuration: encoded };
  await expect(read({ ...config, selector: "disk.size > 10 * GB" })).rejects.toThrow("write 10u * GB");
  expect(site.calls).toEqual([]);
  await expect(read(config)).rejects.toThrow("takes Talos 1.8 or later");
});
