# Takes three blank nodes to a cluster: the first is the control plane, the others are workers.
terraform {
  required_providers {
    talos = { source = "localhost/terrasmith/talos" }
  }
}

variable "talos_cluster_endpoint" {
  description = "The URL that the Kubernetes API will have."
  type        = string
}

variable "talos_nodes" {
  description = "Each node's own address, and the endpoint at which Terraform reaches it. Often they are the same."
  type        = list(object({ address = string, endpoint = string }))
}

locals {
  nodes = {
    for index, node in var.talos_nodes :
    index == 0 ? "control-plane" : "worker-${index}" => merge(node, { type = index == 0 ? "controlplane" : "worker" })
  }
}

resource "talos_machine_secrets" "cluster" {}

data "talos_machine_configuration" "type" {
  for_each = toset(["controlplane", "worker"])

  cluster_name       = "example"
  cluster_endpoint   = var.talos_cluster_endpoint
  machine_type       = each.key
  machine_secrets    = talos_machine_secrets.cluster.machine_secrets
  talos_version      = "v1.12"
  kubernetes_version = "1.35.2"

  config_patches = [
    yamlencode({ machine = { install = { image = "ghcr.io/siderolabs/installer:v1.12.6" } } }),
  ]
}

resource "talos_machine_configuration_apply" "node" {
  for_each = local.nodes

  node                        = each.value.address
  endpoint                    = each.value.endpoint
  client_configuration        = talos_machine_secrets.cluster.client_configuration
  machine_configuration_input = data.talos_machine_configuration.type[each.value.type].machine_configuration

  config_patches = [
    yamlencode({ apiVersion = "v1alpha1", kind = "HostnameConfig", hostname = each.key, auto = "off" }),
  ]

  # A destroy wipes the nodes and leaves them in maintenance mode.
  on_destroy = { reset = true, graceful = false, reboot = true }
}

resource "talos_machine_bootstrap" "cluster" {
  node                 = talos_machine_configuration_apply.node["control-plane"].node
  endpoint             = talos_machine_configuration_apply.node["control-plane"].endpoint
  client_configuration = talos_machine_secrets.cluster.client_configuration
}

resource "talos_cluster_kubeconfig" "admin" {
  node                 = talos_machine_bootstrap.cluster.node
  endpoint             = talos_machine_bootstrap.cluster.endpoint
  client_configuration = talos_machine_secrets.cluster.client_configuration
}

data "talos_client_configuration" "admin" {
  cluster_name         = "example"
  client_configuration = talos_machine_secrets.cluster.client_configuration
  endpoints            = [local.nodes["control-plane"].endpoint]
  nodes                = [for node in local.nodes : node.address]
}

output "kubeconfig" {
  value     = talos_cluster_kubeconfig.admin.kubeconfig_raw
  sensitive = true
}

output "talosconfig" {
  value     = data.talos_client_configuration.admin.talos_config
  sensitive = true
}
