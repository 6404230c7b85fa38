// What some tests need of the machine, and no package can give them.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/** Whether a throwaway host can be made out of Linux namespaces. */
export function canMakeHosts(): boolean {
  const probe =
    "ip link set lo up && grep -qw overlay /proc/filesystems && " +
    "command -v setpriv && command -v nsenter && command -v useradd";
  return process.getuid?.() === 0 && spawnSync("unshare", ["-mnpuf", "sh", "-c", probe]).status === 0;
}

export const hasUnitJudge = existsSync("/usr/bin/systemd-analyze");

/** A line for each need that is not met. None fails a run, since anyone must be able to run the rest. */
export function unmetNeeds(): string[] {
  if (!canMakeHosts()) {
    return [
      "Tests that need a throwaway host or network cannot run: those of enos's bundles, users and services, " +
        "and Talos's own apid. Run as root on Linux, with namespaces, overlayfs, unshare, nsenter, setpriv, ip and useradd.",
    ];
  }
  return hasUnitJudge ? [] : ["Unit files cannot be judged. Install systemd, for systemd-analyze."];
}
