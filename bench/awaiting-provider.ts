// The Talos provider with a top-level await, which keeps its bundle as ES modules.
export { default } from "../providers/talos/index.js";

await Promise.resolve();
