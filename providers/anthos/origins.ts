/** The providers that `terrasmith migrate` replaces with this one. */
export const addresses = ["MayaraCloud/anthos"];

/** What is sensitive here and was not in the origin. */
export const newlySensitive = { anthos_gke_connect_agent: ["image_pull_secret_content"] };
