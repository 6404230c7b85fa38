# A cluster with two machine pools, a way to log in, and its administrators.
terraform {
  required_providers {
    ocm = {
      source = "localhost/terrasmith/ocm"
    }
  }
}

# The provider reads OCM_URL and OCM_TOKEN.
provider "ocm" {}

variable "admin_password" {
  type      = string
  sensitive = true
}

variable "release" {
  description = "Raise it to upgrade the cluster in place."
  type        = string
  default     = "4.15.9"
}

data "ocm_versions" "chosen" {
  search = "raw_id = '${var.release}' and channel_group = 'stable'"
}

resource "ocm_cluster" "team" {
  name           = "team"
  product        = "osd"
  cloud_provider = "aws"
  cloud_region   = "eu-west-1"
  multi_az       = true
  compute_nodes  = 3
  version        = data.ocm_versions.chosen.item.id

  properties = {
    department = "accounting"
  }
}

resource "ocm_machine_pool" "web" {
  cluster      = ocm_cluster.team.id
  name         = "web"
  machine_type = "m5.2xlarge"
  replicas     = 3
}

resource "ocm_machine_pool" "batch" {
  cluster      = ocm_cluster.team.id
  name         = "batch"
  machine_type = "r5.xlarge"

  autoscaling_enabled = true
  min_replicas        = 0
  max_replicas        = 12

  labels = { workload = "batch" }
  taints = [{ key = "workload", value = "batch", effect = "NoSchedule" }]
}

resource "ocm_identity_provider" "local" {
  cluster = ocm_cluster.team.id
  name    = "local"

  htpasswd = {
    username = "admin"
    password = var.admin_password
  }
}

resource "ocm_group_membership" "admin" {
  for_each = toset(["dedicated-admins", "cluster-admins"])

  cluster = ocm_cluster.team.id
  group   = each.key
  user    = "admin"
}

output "console_url" {
  value = ocm_cluster.team.console_url
}

output "version" {
  value = ocm_cluster.team.version
}
