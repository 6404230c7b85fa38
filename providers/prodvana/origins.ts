/** The providers that `terrasmith migrate` replaces with this one. */
export const addresses = ["prodvana/prodvana"];

/** What is sensitive here and was not in the origin. */
export const newlySensitive = {
  prodvana_ecs_runtime: ["secret_key"],
  prodvana_managed_k8s_runtime: ["token", "password", "client_key"],
};
