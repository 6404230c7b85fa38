terraform {
  required_providers {
    ocm = {
      source = "localhost/terrasmith/ocm"
    }
  }
}

# The provider reads OCM_URL and OCM_TOKEN.
provider "ocm" {}

resource "ocm_cluster" "billing" {
  name           = "billing"
  product        = "osd"
  cloud_provider = "aws"
  cloud_region   = "us-east-1"
  compute_nodes  = 3
}

output "state" {
  value = ocm_cluster.billing.state
}

output "version" {
  value = ocm_cluster.billing.version
}

output "console_url" {
  value = ocm_cluster.billing.console_url
}
