import { rhcs } from "./provider.js";

export default rhcs.plugin([]);
