import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Has each provider that runs with `env` note its peak memory. `take` gives the highest since the last, in MB. */
export function watchMemory(folder: string): { env: Record<string, string>; take(): number } {
  const [preload, peaks] = [join(folder, "peak.cjs"), join(folder, "peaks")];
  // Not maxRSS, which a child inherits from Terraform.
  const peak = 'require("fs").readFileSync("/proc/self/status", "utf8").match(/VmHWM:\\s*(\\d+)/)[1]';
  const report = `require("fs").appendFileSync(${JSON.stringify(peaks)}, ${peak} + " ")`;
  writeFileSync(preload, `process.on("exit", () => ${report});`);
  return {
    env: { TERRASMITH_NODE_OPTIONS: `--require ${preload}` },
    take() {
      const kilobytes = Math.max(...readFileSync(peaks, "utf8").split(" ").map(Number));
      rmSync(peaks);
      return Math.round(kilobytes / 1024);
    },
  };
}
