list "ocm_cluster_rosa_classic" "example" {
  provider = ocm

  config {
    search = "region.id = 'us-east-1'"
  }
}
