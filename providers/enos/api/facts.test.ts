import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { call, connectTo, eventually, sshdForTest } from "../test/fixtures/api.js";
import { gatherFacts } from "./facts.js";

async function imitate(commands: Record<string, string>) {
  const sshd = await sshdForTest();
  for (const [name, script] of Object.entries({ lsb_release: "exit 1", ...commands })) {
    sshd.install(name, script);
  }
  writeFileSync(join(sshd.home, ".bashrc"), "echo ID=noise; printf Welcome; echo Beware >&2");
  return { sshd, facts: await gatherFacts(await connectTo(sshd), call) };
}
const uname = (machine, system = "Linux") =>
  `case $1 in -m) echo ${machine};; -n) echo web-1;; -s) echo ${system};; -r) echo 6.8.0-AWS;; esac`;

describeWith(["sshd", "ssh-keygen"], "facts", () => {
  it("come in one session, untouched by start-up files and without asking lsb_release", async () => {
    const { sshd, facts } = await imitate({
      uname: uname("aarch64"),
      cat: `printf 'VERSION_ID="10.0"\\r\\nID=openEuler'`,
      ps: "echo systemd",
      lsb_release: 'echo asked >"$HOME/asked"',
    });
    expect(facts).toEqual({
      arch: "arm64",
      distro: "openEuler",
      distro_version: "10.0",
      hostname: "web-1",
      pid1: "systemd",
      platform: "linux",
      platform_version: "6.8.0-AWS",
    });
    await eventually(() => expect(sshd.count("Starting session")).toBe(1));
    expect(existsSync(join(sshd.home, "asked"))).toBe(false);
  });

  it.each([
    ["echo ID=arch", { distro: "arch", distro_version: "rolling" }],
    [`echo 'ID=""'; echo VERSION_ID=3`, { distro: "manjaro", distro_version: "3" }],
    ["exit 1", { distro: "manjaro", distro_version: "rolling" }],
  ])("fall back to lsb_release when os-release is `%s`", async (cat, expected) => {
    const lsb_release = "case $1 in -si) echo Manjaro;; -sr) echo Rolling;; esac";
    expect((await imitate({ cat, lsb_release })).facts).toMatchObject(expected);
  });

  it("take pid1 from /proc where ps is BusyBox's", async () => {
    const cat = '[ "$1" = /proc/1/comm ] && echo init';
    const { facts } = await imitate({ uname: uname("x86_64"), ps: "exit 1", cat });
    expect(facts).toMatchObject({ arch: "amd64", pid1: "init" });
  });

  it("are empty where the host does not tell", async () => {
    const { facts } = await imitate({
      uname: uname("armv7l", "Darwin"),
      ps: "exit 1",
      cat: "echo ID=half; exit 1",
    });
    expect(facts).toMatchObject({
      arch: "armv7l",
      platform: "darwin",
      distro: "",
      distro_version: "",
      pid1: "",
    });
  });
});
