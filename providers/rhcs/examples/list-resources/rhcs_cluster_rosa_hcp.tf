list "rhcs_cluster_rosa_hcp" "example" {
  provider = rhcs

  config {
    search = "region.id = 'us-east-1'"
  }
}
