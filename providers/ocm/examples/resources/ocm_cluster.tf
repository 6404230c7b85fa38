resource "ocm_cluster" "example" {
  name              = "billing"
  product           = "osd"
  cloud_provider    = "aws"
  cloud_region      = "us-east-1"
  compute_nodes     = 4
  version           = "openshift-v4.15.9"
  delete_protection = true

  properties = {
    department = "accounting"
  }
}
