import {
  cloudProviderList,
  groupList,
  machineTypeList,
  versionList,
} from "../../shared/ocm/common/catalog.js";
import { rhcs } from "../provider.js";

export const cloudProviders = rhcs.dataSource("cloud_providers", cloudProviderList);
export const groups = rhcs.dataSource("groups", groupList);
export const machineTypes = rhcs.dataSource("machine_types", machineTypeList);
export const versions = rhcs.dataSource("versions", versionList);
