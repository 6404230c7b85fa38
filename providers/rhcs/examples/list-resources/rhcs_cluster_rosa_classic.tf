list "rhcs_cluster_rosa_classic" "example" {
  provider = rhcs

  config {
    search = "region.id = 'us-east-1'"
  }
}
