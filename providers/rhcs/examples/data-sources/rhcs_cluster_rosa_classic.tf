data "rhcs_cluster_rosa_classic" "shop" {
  id = "shop"
}

output "api_url" {
  value = data.rhcs_cluster_rosa_classic.shop.api_url
}
