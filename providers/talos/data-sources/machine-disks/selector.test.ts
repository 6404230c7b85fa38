import { expect, it } from "vitest";
import { exampleDisk } from "./cel-environment.js";
import { compileSelector } from "./selector.js";

const disk = {
  ...exampleDisk,
  size: 2 ** 40,
  model: "QEMU HARDDISK",
  serial: "",
  symlinks: ["/dev/disk/by-id/a", "b"],
};
const takes = (selector: string) => compileSelector(selector)({ disk, isSystemDisk: true });

it.each([
  ["disk.size == TiB && TiB == 1024u * GiB && GiB == KiB * MiB && EiB == KiB * PiB", true],
  ["disk.size > TB && TB == 1000u * GB && GB == kB * MB && EB == kB * PB", true],
  ["disk.size < 1000u * GB", false],
  ["system_disk && !disk.rotational\r\n", true],
  ["\uFEFF// big ones\ndisk.size > GB // only", true],
  ["has(disk.model) && !has(disk.serial)", true],
  ["disk.model.matches('(?i)^qemu [[:alpha:]]+$')", true],
  ["'b' in disk.symlinks && disk.symlinks[1] == 'b'", true],
  ["disk.symlinks.exists(link, glob('/dev/*/a', link))", true],
  ["glob('*', '') && glob('Q*H*K', disk.model) && glob('*MU*', disk.model)", true],
  [
    "glob('QEMU', disk.model) || glob('Q?MU*', disk.model) || glob('a*a', 'a') || glob('E*', disk.model)",
    false,
  ],
])("%s is %s", (selector, result) => {
  expect(takes(selector)).toBe(result);
});

it.each([
  ["disk.size >", /not valid CEL: at 1:11/],
  ["true || disk.size > 10 * GB", /in disk.size > 10 \* GB, .*write 10u \* GB/s],
  ["false && disk.name == 'sda'", /A disk has dev_path, size/],
  ["disk.transport == nvme", /Put text in quotes/],
  [
    "disk.symlinks.exists(link, link == a)",
    /in disk.symlinks.exists\(link, link == a\), .*Put text in quotes/s,
  ],
  ["disk.size > 1u * KB", /units kB, KiB/],
  ["disk.model.like('a')", /A selector knows/],
  ["disk.rotational == 'false'", /a bool is compared with a string/],
  ["disk.size", /of type uint, and not true or false/],
  ["disk.symlinks[5] == 'a'", /fails on \/dev\/sda: index/],
])("refuses %s", (selector, message) => {
  expect(() => takes(selector)).toThrow(message);
});
