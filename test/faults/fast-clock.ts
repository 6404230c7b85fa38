export { FastClock } from "../../src/testing/faults/fast-clock.js";
