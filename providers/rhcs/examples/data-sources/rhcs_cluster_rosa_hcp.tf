data "rhcs_cluster_rosa_hcp" "shop" {
  id = "shop"
}

output "api_url" {
  value = data.rhcs_cluster_rosa_hcp.shop.api_url
}
