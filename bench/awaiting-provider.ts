// The null provider with a top-level `await`, which keeps its bundle as ES modules.
import plugin from "./null-provider.js";

export default await Promise.resolve(plugin);
