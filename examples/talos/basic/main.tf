# Bootstraps a control plane node that already has its machine configuration.
terraform {
  required_providers {
    talos = { source = "localhost/terrasmith/talos" }
  }
}

variable "talos_endpoint" { type = string }
variable "talos_ca" { type = string }
variable "talos_crt" { type = string }

variable "talos_key" {
  type      = string
  sensitive = true
}

resource "talos_bootstrap" "cluster" {
  endpoint    = var.talos_endpoint
  machine_ca  = var.talos_ca
  machine_crt = var.talos_crt
  machine_key = var.talos_key
}

locals {
  kubeconfig = yamldecode(talos_bootstrap.cluster.raw)
}

output "bootstrapped_node" {
  value = talos_bootstrap.cluster.endpoint
}

output "kubernetes_api" {
  value = nonsensitive(local.kubeconfig.clusters[0].cluster.server)
}

output "kubeconfig_context" {
  value = nonsensitive(local.kubeconfig["current-context"])
}
