resource "ocm_cluster_rosa_classic" "example" {
  name           = "billing"
  cloud_region   = "us-east-1"
  aws_account_id = "123456789012"

  autoscaling_enabled = true
  min_replicas        = 2
  max_replicas        = 6

  properties = {
    rosa_creator_arn = "arn:aws:iam::123456789012:user/terraform"
  }
}
