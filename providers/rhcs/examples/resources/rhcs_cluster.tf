resource "rhcs_cluster" "billing" {
  name           = "billing"
  product        = "osd"
  cloud_provider = "aws"
  cloud_region   = "us-east-1"
  compute_nodes  = 3
}
