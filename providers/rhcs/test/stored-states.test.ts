import { testStoredStates } from "../../../test/support/stored-states.js";
import { entry } from "./fixtures/setup.js";
import { folder, startStored } from "./fixtures/stored-clusters.js";

testStoredStates({ folder, providers: { rhcs: entry, "terraform-redhat/rhcs": entry }, start: startStored });
