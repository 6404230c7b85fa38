# A module that gives a team a cluster. Test it with no account:
#
#   terrasmith install ocm
#   terraform init
#   terrasmith simulate ocm -- terraform test
terraform {
  required_providers {
    ocm = {
      source = "localhost/terrasmith/ocm"
    }
  }
}

variable "team" {
  type = string

  validation {
    condition     = length(var.team) <= 10
    error_message = "A team's name has at most 10 characters."
  }
}

variable "workers" {
  type    = number
  default = 2
}

resource "ocm_cluster" "this" {
  name           = "team-${var.team}"
  product        = "osd"
  cloud_provider = "aws"
  cloud_region   = "us-east-1"
}

resource "ocm_machine_pool" "workers" {
  cluster      = ocm_cluster.this.id
  name         = "workers"
  machine_type = "m5.xlarge"
  replicas     = var.workers
}

output "cluster_id" {
  value = ocm_cluster.this.id
}
