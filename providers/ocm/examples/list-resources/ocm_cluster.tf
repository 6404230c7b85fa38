list "ocm_cluster" "example" {
  provider = ocm

  config {
    search = "region.id = 'us-east-1'"
  }
}
