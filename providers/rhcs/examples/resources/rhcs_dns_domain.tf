resource "rhcs_dns_domain" "shop" {
  cluster_arch = "hcp"
}
