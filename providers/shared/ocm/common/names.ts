import { matches, t } from "terrasmith";
import { plainId } from "./spelling.js";

/** OCM's rule for the names of clusters and machine pools. */
export const dnsLabel = matches(
  /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  "lower-case letters, digits and hyphens, starting with a letter and not ending in a hyphen",
);

/** The id of something that OCM offers, such as a region or a machine type. */
export const identifier = t.string().normalize(plainId);
