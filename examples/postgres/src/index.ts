import { database } from "./database.js";
import { grant } from "./grant.js";
import { postgres } from "./provider.js";
import { role } from "./role.js";

export default postgres.plugin([role, database, grant]);
