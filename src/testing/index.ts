export { type Clock, useClock } from "../async/clock.js";
export * from "./driver/index.js";
export type { FaultOptions, FaultReport, FaultSubject, FaultTrial } from "./faults/subject.js";
export { testFaults } from "./faults/test-faults.js";
export { type Harness, harness } from "./harness/harness.js";
export type { ResourceHarness } from "./harness/resource.js";
export type { Life, LifeReport } from "./life/life.js";
export { testLife } from "./life/test-life.js";
export { assertNoSecrets, secretMarker, storedTexts } from "./secrets.js";
