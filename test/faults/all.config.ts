// Runs every trial of the fault suite. Each project takes a share of every scenario, so that all cores stay busy.
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import type { Reporter } from "vitest/node";
import configure from "../../vitest.config.js";

const base = configure({ command: "serve", mode: "full" });
// A trial of a Talos upgrade spends three quarters of its time waiting.
const shares = 3 * availableParallelism();

const totals: Reporter = {
  onTestRunEnd(modules) {
    const rows: Record<string, Record<string, number>> = {};
    for (const test of modules.flatMap((module) => [...module.children.allTests("passed")])) {
      const { provider, engine, count } = test.meta().trials;
      rows[provider] ??= {};
      rows[provider][engine] = (rows[provider][engine] ?? 0) + count;
    }
    console.table(rows);
    const counts = Object.values(rows).flatMap(Object.values);
    console.log(`${counts.reduce((sum, count) => sum + count, 0)} trials passed.`);
  },
};

const { globalSetup, ...shared } = base.test;

export default defineConfig({
  test: {
    globalSetup,
    maxWorkers: shares,
    reporters: ["verbose", totals],
    projects: Array.from({ length: shares }, (_project, index) => ({
      resolve: base.resolve,
      test: {
        ...shared,
        name: `${index + 1}/${shares}`,
        include: ["providers/*/test/*faults*.test.ts"],
        maxWorkers: shares,
        // Each trial has a deadline of its own.
        testTimeout: 0,
        provide: { share: { index, of: shares } },
      },
    })),
  },
});
