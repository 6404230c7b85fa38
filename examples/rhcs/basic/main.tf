terraform {
  required_providers {
    rhcs = {
      source = "localhost/terrasmith/rhcs"
    }
  }
}

# Signs in with RHCS_CLIENT_ID and RHCS_CLIENT_SECRET, or with RHCS_TOKEN.
provider "rhcs" {}

resource "rhcs_rosa_oidc_config" "shop" {
  managed = true
}

resource "rhcs_cluster_rosa_hcp" "shop" {
  name                   = "shop"
  cloud_region           = "us-east-1"
  aws_account_id         = "123456789012"
  aws_billing_account_id = "123456789012"
  aws_subnet_ids         = ["subnet-0a1b2c3d", "subnet-4e5f6a7b"]
  availability_zones     = ["us-east-1a"]
  version                = "4.15.9"
  properties             = { rosa_creator_arn = "arn:aws:iam::123456789012:user/terraform" }

  sts = {
    role_arn             = "arn:aws:iam::123456789012:role/shop-HCP-ROSA-Installer-Role"
    support_role_arn     = "arn:aws:iam::123456789012:role/shop-HCP-ROSA-Support-Role"
    operator_role_prefix = "shop"
    oidc_config_id       = rhcs_rosa_oidc_config.shop.id
    instance_iam_roles   = { worker_role_arn = "arn:aws:iam::123456789012:role/shop-HCP-ROSA-Worker-Role" }
  }

  wait_for_create_complete = true
}

output "api_url" {
  value = rhcs_cluster_rosa_hcp.shop.api_url
}

output "state" {
  value = rhcs_cluster_rosa_hcp.shop.state
}
