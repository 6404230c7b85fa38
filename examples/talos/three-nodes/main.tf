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

resource "talos_gen_config" "cluster" {
  cluster_name       = "example"
  cluster_endpoint   = var.talos_cluster_endpoint
  talos_version      = "v1.12"
  install_image      = "ghcr.io/siderolabs/installer:v1.12.6"
  kubernetes_version = "1.35.2"
}

locals {
  admin = yamldecode(talos_gen_config.cluster.talos_config).contexts.example
  nodes = { for index, node in var.talos_nodes : index == 0 ? "control-plane" : "worker-${index}" => node }
}

resource "talos_machine_configuration_apply" "node" {
  for_each = local.nodes

  node     = each.value.address
  endpoint = each.value.endpoint

  client_configuration = {
    ca_certificate     = local.admin.ca
    client_certificate = local.admin.crt
    client_key         = local.admin.key
  }

  machine_configuration_input = (
    each.key == "control-plane" ? talos_gen_config.cluster.control_plane_config : talos_gen_config.cluster.worker_config
  )
  config_patches = [
    yamlencode({ apiVersion = "v1alpha1", kind = "HostnameConfig", hostname = each.key, auto = "off" }),
  ]

  # A destroy wipes the nodes and leaves them in maintenance mode.
  on_destroy = { reset = true, graceful = false, reboot = true }
}

resource "talos_bootstrap" "cluster" {
  endpoint    = talos_machine_configuration_apply.node["control-plane"].endpoint
  machine_ca  = base64decode(local.admin.ca)
  machine_crt = base64decode(local.admin.crt)
  machine_key = base64decode(local.admin.key)

  wait_for_kubernetes = true
}

output "kubeconfig" {
  value     = talos_bootstrap.cluster.raw
  sensitive = true
}

output "talosconfig" {
  value     = talos_gen_config.cluster.talos_config
  sensitive = true
}
