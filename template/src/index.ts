import { note } from "./note.js";
import { acmeProvider } from "./provider.js";

export default acmeProvider.plugin([note]);
