/** The providers that `terrasmith migrate` replaces with this one. */
export const addresses = ["openshift-online/ocm"];

const chosenByOcm = ["availability_zones", "aws_subnet_ids"];

/** What we may fill in from the service, and the origin fails on unless the configuration sets it. */
export const nullUnlessConfigured = { ocm_cluster: chosenByOcm, ocm_cluster_rosa_classic: chosenByOcm };
