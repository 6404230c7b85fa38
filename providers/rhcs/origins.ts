/** The providers that `terrasmith migrate` replaces with this one. */
export const addresses = ["terraform-redhat/rhcs"];
