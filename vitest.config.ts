import { fileURLToPath } from "node:url";
import { configDefaults, defineConfig } from "vitest/config";
import { fileTimes } from "./test/support/file-times.js";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

// `--mode full` adds the files named *.slow.test.ts, and the tests that are tagged "slow".
export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      { find: /^terrasmith$/, replacement: source("src/index.ts") },
      { find: /^terrasmith\/http$/, replacement: source("src/http/index.ts") },
      { find: /^terrasmith\/testing$/, replacement: source("test/support/testing.ts") },
    ],
  },
  test: {
    include: ["{src,providers,test,examples}/**/*.test.ts"],
    exclude: [...configDefaults.exclude, ...(mode === "full" ? [] : ["**/*.slow.test.ts"])],
    tags: [{ name: "slow", description: "Runs only in `npm run test:full`.", skip: mode !== "full" }],
    globalSetup: ["test/support/global-setup.ts"],
    setupFiles: ["test/support/isolate.ts"],
    reporters: ["default", fileTimes],
    // Much of a test's time is spent waiting for a CLI or a server, so run more files than cores.
    maxWorkers: 3,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
