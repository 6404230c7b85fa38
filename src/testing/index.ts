export { type Clock, useClock } from "../async/clock.js";
export * from "./driver/index.js";
export { type Harness, harness } from "./harness/harness.js";
export type { ResourceHarness } from "./harness/resource.js";
