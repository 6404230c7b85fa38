resource "rhcs_cluster_rosa_classic" "billing" {
  name           = "billing"
  cloud_region   = "us-east-1"
  aws_account_id = "123456789012"
  version        = "4.15.9"
  multi_az       = true
  replicas       = 3
  properties     = { rosa_creator_arn = "arn:aws:iam::123456789012:user/terraform" }

  sts = {
    role_arn             = "arn:aws:iam::123456789012:role/billing-Installer-Role"
    support_role_arn     = "arn:aws:iam::123456789012:role/billing-Support-Role"
    operator_role_prefix = "billing"
    instance_iam_roles = {
      master_role_arn = "arn:aws:iam::123456789012:role/billing-ControlPlane-Role"
      worker_role_arn = "arn:aws:iam::123456789012:role/billing-Worker-Role"
    }
  }
}
