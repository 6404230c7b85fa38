import {
  cloudProviderList,
  groupList,
  machineTypeList,
  versionList,
} from "../../shared/ocm/common/catalog.js";
import { ocm } from "../provider.js";

export const cloudProviders = ocm.dataSource("cloud_providers", cloudProviderList);
export const groups = ocm.dataSource("groups", groupList);
export const machineTypes = ocm.dataSource("machine_types", machineTypeList);
export const versions = ocm.dataSource("versions", versionList);
