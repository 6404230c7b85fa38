import type { Reporter, TestModule } from "vitest/node";

function milliseconds(file: TestModule): number {
  const { prepareDuration, setupDuration, collectDuration, duration } = file.diagnostic();
  return prepareDuration + setupDuration + collectDuration + duration;
}

function line(time: number, label: string): string {
  return `${(time / 1000).toFixed(1).padStart(7)} s  ${label}`;
}

/** Prints the time of each file, imports included and longest first, to show where a run can be cut. */
export const fileTimes: Reporter = {
  onTestRunEnd(files) {
    if (files.length < 2) return;
    const longestFirst = files.toSorted((a, b) => milliseconds(b) - milliseconds(a));
    const total = files.reduce((sum, file) => sum + milliseconds(file), 0);
    for (const file of longestFirst) console.log(line(milliseconds(file), file.relativeModuleId));
    console.log(line(total, `in all, for ${files.length} files, some of which ran side by side`));
  },
};
