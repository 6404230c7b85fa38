# A whole ROSA cluster with a hosted control plane: its issuer, pools, autoscaler, ingress, login and logs.
# The VPC and the IAM roles are AWS's side, and are given by variables. The outputs say which roles to make.
terraform {
  required_providers {
    rhcs = {
      source = "localhost/terrasmith/rhcs"
    }
  }
}

# Signs in with RHCS_CLIENT_ID and RHCS_CLIENT_SECRET, or with RHCS_TOKEN.
provider "rhcs" {}

variable "aws_account_id" {
  type    = string
  default = "123456789012"
}

variable "private_subnet_id" {
  type    = string
  default = "subnet-0a1b2c3d"
}

variable "public_subnet_id" {
  type    = string
  default = "subnet-4e5f6a7b"
}

variable "release" {
  description = "Raising it upgrades the control plane, and then the pools."
  type        = string
  default     = "4.15.9"
}

variable "admin_password" {
  type      = string
  sensitive = true
}

locals {
  role = "arn:aws:iam::${var.aws_account_id}:role/shop-HCP-ROSA"
}

resource "rhcs_rosa_oidc_config" "shop" {
  managed = true
}

data "rhcs_rosa_hcp_operator_roles" "shop" {
  operator_role_prefix = "shop"
}

resource "rhcs_cluster_rosa_hcp" "shop" {
  name                   = "shop"
  cloud_region           = "us-east-1"
  availability_zones     = ["us-east-1a"]
  aws_account_id         = var.aws_account_id
  aws_billing_account_id = var.aws_account_id
  aws_subnet_ids         = [var.private_subnet_id, var.public_subnet_id]
  version                = var.release
  tags                   = { department = "sales" }
  properties             = { rosa_creator_arn = "arn:aws:iam::${var.aws_account_id}:user/terraform" }

  sts = {
    role_arn             = "${local.role}-Installer-Role"
    support_role_arn     = "${local.role}-Support-Role"
    instance_iam_roles   = { worker_role_arn = "${local.role}-Worker-Role" }
    operator_role_prefix = data.rhcs_rosa_hcp_operator_roles.shop.operator_role_prefix
    oidc_config_id       = rhcs_rosa_oidc_config.shop.id
  }

  registry_config = {
    registry_sources = { blocked_registries = ["untrusted.example.com"] }
  }

  wait_for_create_complete            = true
  wait_for_std_compute_nodes_complete = true
  # No pool can run a later release than its control plane.
  wait_for_upgrade_complete = true
}

# OCM makes this pool with the cluster, and the resource takes it over.
resource "rhcs_hcp_machine_pool" "workers" {
  cluster       = rhcs_cluster_rosa_hcp.shop.id
  name          = "workers"
  subnet_id     = var.private_subnet_id
  version       = rhcs_cluster_rosa_hcp.shop.current_version
  replicas      = 3
  auto_repair   = true
  autoscaling   = { enabled = false }
  aws_node_pool = { instance_type = "m5.xlarge" }
}

resource "rhcs_hcp_machine_pool" "batch" {
  cluster       = rhcs_cluster_rosa_hcp.shop.id
  name          = "batch"
  subnet_id     = var.private_subnet_id
  version       = rhcs_cluster_rosa_hcp.shop.current_version
  auto_repair   = true
  autoscaling   = { enabled = true, min_replicas = 1, max_replicas = 12 }
  labels        = { tier = "batch" }
  taints        = [{ key = "tier", value = "batch", schedule_type = "NoSchedule" }]
  aws_node_pool = { instance_type = "r5.2xlarge" }
}

resource "rhcs_hcp_cluster_autoscaler" "shop" {
  cluster         = rhcs_cluster_rosa_hcp.shop.id
  resource_limits = { max_nodes_total = 30 }
}

resource "rhcs_hcp_default_ingress" "shop" {
  cluster          = rhcs_cluster_rosa_hcp.shop.id
  listening_method = "external"
}

resource "rhcs_identity_provider" "local" {
  cluster  = rhcs_cluster_rosa_hcp.shop.id
  name     = "local"
  htpasswd = { users = [{ username = "operator", password = var.admin_password }] }
}

resource "rhcs_group_membership" "operator" {
  cluster = rhcs_cluster_rosa_hcp.shop.id
  group   = "cluster-admins"
  user    = "operator"
}

resource "rhcs_log_forwarder" "api" {
  cluster = rhcs_cluster_rosa_hcp.shop.id
  s3      = { bucket_name = "shop-logs" }
  groups  = [{ id = "api" }]
}

output "console_url" {
  value = rhcs_cluster_rosa_hcp.shop.console_url
}

output "issuer" {
  description = "What the IAM OpenID Connect provider needs."
  value       = { url = rhcs_rosa_oidc_config.shop.oidc_endpoint_url, thumbprint = rhcs_rosa_oidc_config.shop.thumbprint }
}

output "operator_roles" {
  value = data.rhcs_rosa_hcp_operator_roles.shop.operator_iam_roles[*].role_name
}
