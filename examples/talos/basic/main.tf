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

resource "talos_machine_bootstrap" "cluster" {
  node = var.talos_endpoint

  client_configuration = {
    ca_certificate     = base64encode(var.talos_ca)
    client_certificate = base64encode(var.talos_crt)
    client_key         = base64encode(var.talos_key)
  }
}

resource "talos_cluster_kubeconfig" "admin" {
  node                 = talos_machine_bootstrap.cluster.node
  client_configuration = talos_machine_bootstrap.cluster.client_configuration
}

locals {
  kubeconfig = yamldecode(talos_cluster_kubeconfig.admin.kubeconfig_raw)
}

output "bootstrapped_node" {
  value = talos_machine_bootstrap.cluster.node
}

output "kubernetes_api" {
  value = nonsensitive(local.kubeconfig.clusters[0].cluster.server)
}

output "kubeconfig_context" {
  value = nonsensitive(local.kubeconfig["current-context"])
}
